import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import * as v from 'valibot';
import { LOCAL_DIR } from '../../base/layout.ts';
import { EXIT_DONE, Refusal } from '../../base/refusal.ts';
import { parseFlags, report } from '../command.ts';
import type { Project } from '../project.ts';
import { describeCall, seconds } from './figures.ts';
import { appendRecord, readRecords } from './json-lines.ts';
import { readLedger } from './ledger.ts';

const TRACES_DIR = `${LOCAL_DIR}/traces`;
const SUFFIX = '.jsonl';

const STEP_SHAPE = v.object({ at: v.string(), text: v.string() });

/** Ids sort by time. */
export function newRunId(): string {
  return Date.now().toString(36) + (process.pid % 36 ** 3).toString(36).padStart(3, '0');
}

/** Steps are written as they happen, so that a run can be traced while it lasts and after it was killed. */
export function recordStep(root: string, run: string, text: string): void {
  appendRecord(join(root, TRACES_DIR, run + SUFFIX), { at: new Date().toISOString(), text });
}

export function traceCommand({ root }: Project, args: string[]): number {
  const { values, positionals } = parseFlags(args, { json: { type: 'boolean' }, id: { type: 'string' } });
  const dir = join(root, TRACES_DIR);
  const runs = (existsSync(dir) ? readdirSync(dir) : []).filter((name) => name.endsWith(SUFFIX)).sort();
  const ids = runs.map((name) => name.slice(0, -SUFFIX.length));
  const id = positionals[0] ?? values.id ?? ids.at(-1);
  if (id === undefined) {
    report(values.json, { id: null, calls: [], steps: [] }, 'Nothing has been delegated in this checkout yet.');
    return EXIT_DONE;
  }
  if (!ids.includes(id)) throw new Refusal(`No run "${id}". The latest are: ${ids.slice(-5).join(', ') || 'none'}.`);

  const steps = readRecords<v.InferOutput<typeof STEP_SHAPE>>(join(dir, id + SUFFIX), STEP_SHAPE);
  const calls = readLedger(root, Number.POSITIVE_INFINITY).filter(({ run }) => run === id);
  const start = steps[0]?.at ?? '';
  const lines = [
    `Run ${id}, started ${start}`,
    ...steps.map(({ at, text }) => `${seconds(Date.parse(at) - Date.parse(start)).padStart(9)}  ${text}`),
    ...calls.map((call) => `Call ${call.number} (${call.category}): ${describeCall(call)}`),
  ];
  report(values.json, { id, calls, steps }, lines.join('\n'));
  return EXIT_DONE;
}
