import { removeFile } from '../../base/removal.ts';
import type { Project } from '../project.ts';
import { readSessionState, sessionFile, writeSessionState } from '../session-state.ts';

const RUN_FEATURE = 'modes.json';

/** A mode that refuses the agent's stops until verify passes. */
export interface Loop {
  mode: string;
  /** Counted from 1. Each refused stop begins the next. */
  iteration: number;
  maxIterations: number;
  /** Only a pass from after this moment ends the loop. */
  startedAt: number;
  request: string;
  /** The project's fingerprint at the last stop. */
  fingerprint?: string;
  /** Stops in a row that found the same fingerprint. */
  stalls: number;
}

/** The modes that are on in one conversation. Times are in milliseconds since the epoch. */
export interface Run {
  /** Empty for the turn of a cancel, which no hook may prolong. */
  modes: string[];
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

/** Each save puts off the expiry, so only a run that nobody attends to expires. */
export function saveRun({ root, config }: Project, session: string, run: Omit<Run, 'expiresAt'>): void {
  const expiresAt = Date.now() + config.workflows.expiryMinutes * 60_000;
  writeSessionState(root, session, RUN_FEATURE, { ...run, expiresAt });
}

export function endRun(root: string, session: string): void {
  removeFile(sessionFile(root, session, RUN_FEATURE));
}
