import { appendFileSync, mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { readText } from '../../base/text-file.ts';

/** The object on a line, or undefined where the line holds anything else. */
export function objectOn(line: string): object | undefined {
  if (!line.startsWith('{')) return undefined;
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}

/** A line that a crash cut off is skipped. */
export function readRecords<Entry>(path: string): Entry[] {
  return (readText(path) ?? '').split('\n').flatMap((line) => (objectOn(line) as Entry | undefined) ?? []);
}

/** The line break goes first, so that a cut-off line cannot take the next record with it. */
export function appendRecord(path: string, record: object): void {
  mkdirSync(dirname(path), { recursive: true });
  appendFileSync(path, `\n${JSON.stringify(record)}`);
}
