import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import * as v from 'valibot';
import { CONFIG_FILE, LOCAL_DIR } from '../../base/layout.ts';
import { Refusal } from '../../base/refusal.ts';
import type { Route } from '../../config/delegation.ts';
import { withLock } from '../process/file-lock.ts';
import type { Project } from '../project.ts';
import type { Outcome } from './failure.ts';
import { addUsage, NO_USAGE, type Usage } from './headless.ts';
import { appendRecord, readRecords } from './json-lines.ts';

const LEDGER_DIR = `${LOCAL_DIR}/ledger`;
const LEDGER_VERSION = 1;
export const DAY_MS = 24 * 60 * 60 * 1000;

/** One call of one client. A run makes several when it falls back or splits a review. */
export interface Call extends Route {
  run: string;
  /** Its place in the run, from 1. */
  number: number;
  category: string;
  startedAt: string;
  /** `unfinished` is a call that still runs, or whose process was killed. */
  outcome: Outcome | 'unfinished';
  ms: number;
  usage?: Usage;
  filesChanged: number;
}

/** What the sums and the tables rely on. A later release may add fields. */
const CALL_SHAPE = v.object({
  ...v.entriesFromList(['run', 'category', 'client', 'outcome'], v.string()),
  startedAt: v.pipe(v.string(), v.isoTimestamp()),
  ms: v.number(),
  usage: v.optional(
    v.object({
      ...v.entriesFromList(['inputTokens', 'cachedTokens', 'outputTokens'], v.number()),
      costUsd: v.optional(v.number()),
    }),
  ),
});

/** The local date, since a daily cap should turn over at the user's midnight. */
export function dayOf(time: Date): string {
  return new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

/** The calls of the last days, today included, oldest first. */
export function readLedger(root: string, days: number): Call[] {
  const dir = join(root, LEDGER_DIR);
  const first = dayOf(new Date(Math.max(0, Date.now() - (days - 1) * DAY_MS)));
  const files = existsSync(dir)
    ? readdirSync(dir).filter((name) => /^[\d-]{10}\.jsonl$/.test(name) && name > first)
    : [];
  const records = files.sort().flatMap((name) => readRecords<Call>(join(dir, name), CALL_SHAPE));
  // A call is written when it starts and again when it ends.
  return [...new Map(records.map((call) => [`${call.run} ${call.number}`, call])).values()];
}

export function totalUsage(calls: Pick<Call, 'usage'>[]): Usage {
  return calls.reduce((total, { usage = NO_USAGE }) => addUsage(total, usage), NO_USAGE);
}

export function recordCall(root: string, call: Call): void {
  const file = join(root, LEDGER_DIR, `${dayOf(new Date(call.startedAt))}.jsonl`);
  appendRecord(file, { version: LEDGER_VERSION, ...call });
}

function checkDailyCap({ root, config }: Project): void {
  const today = readLedger(root, 1);
  const { inputTokens, outputTokens, costUsd = 0 } = totalUsage(today);
  const spent: Record<string, number> = { calls: today.length, tokens: inputTokens + outputTokens, costUsd };
  for (const [name, cap] of Object.entries(config.routing.dailyCap)) {
    const used = spent[name] ?? 0;
    if (used < cap) continue;
    throw new Refusal(
      `The daily cap is reached: ${name} ${Number(used.toFixed(4))} of ${cap}. It resets at midnight; ` +
        `the user can raise routing.dailyCap.${name} in ${CONFIG_FILE}.`,
    );
  }
}

/** Records a call's start, or refuses it. One lock covers both, so that parallel calls cannot share the last one. */
export function admitCall(project: Project, call: Call): void {
  if (Object.keys(project.config.routing.dailyCap).length === 0) {
    recordCall(project.root, call);
    return;
  }
  withLock(join(project.root, LEDGER_DIR, 'admit.lock'), () => {
    checkDailyCap(project);
    recordCall(project.root, call);
  });
}
