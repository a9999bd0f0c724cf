import { appendFileSync, mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import * as v from 'valibot';
import { attempt } from '../../base/attempt.ts';
import { readText } from '../../base/text-file.ts';

/** The object that a text is, or undefined where it is anything else. */
export function parseObject(text: string): object | undefined {
  return text.startsWith('{') ? attempt(() => JSON.parse(text)) : undefined;
}

/** An indented object at the end of a client's output, which no single line holds. */
export function closingObject(output: string): object | undefined {
  const start = output.search(/^\{\r?$/m);
  return start < 0 ? undefined : parseObject(output.slice(start));
}

/** A line that a crash or an edit has damaged is skipped. */
export function readRecords<Entry>(path: string, shape: v.GenericSchema): Entry[] {
  const records = (readText(path) ?? '').split('\n').map(parseObject);
  return records.filter((record) => v.is(shape, record)) as Entry[];
}

/** The line break goes first, so that a cut-off line cannot take the next record with it. */
export function appendRecord(path: string, record: object): void {
  mkdirSync(dirname(path), { recursive: true });
  appendFileSync(path, `\n${JSON.stringify(record)}`);
}
