import { rmSync } from 'node:fs';
import { readSessionState, sessionFile, writeSessionState } from '../session-state.ts';

export const RUN_FEATURE = 'modes.json';

/** A mode that refuses the agent's stops until verify passes. */
export interface Loop {
  mode: string;
  /** Counted from 1. Each refused stop begins the next. */
  iteration: number;
  /** The project's fingerprint at the last stop. */
  fingerprint?: string;
  /** Stops in a row that found the same fingerprint. */
  stalls: number;
}

/** The modes that one prompt started in one conversation. Times are in milliseconds since the epoch. */
export interface Run {
  modes: string[];
  request: string;
  startedAt: number;
  expiresAt: number;
  loop?: Loop;
}

/** The conversation's run, even one that has expired. */
export function storedRun(root: string, session: string): Run | undefined {
  return readSessionState<Run>(root, session, RUN_FEATURE);
}

export function activeRun(root: string, session: string): Run | undefined {
  const run = storedRun(root, session);
  return run && run.expiresAt > Date.now() ? run : undefined;
}

export function activeLoop(root: string, session: string): Loop | undefined {
  return activeRun(root, session)?.loop;
}

export function saveRun(root: string, session: string, run: Run): void {
  writeSessionState(root, session, RUN_FEATURE, run);
}

export function endRun(root: string, session: string): void {
  rmSync(sessionFile(root, session, RUN_FEATURE), { force: true });
}
