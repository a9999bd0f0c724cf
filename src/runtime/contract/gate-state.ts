import { join } from 'node:path';
import { writeAtomically } from '../../base/atomic-file.ts';
import { LOCAL_DIR } from '../../base/layout.ts';
import { readJson } from '../../base/text-file.ts';
import type { Condition } from './gate-conditions.ts';

/** The gate as it was last judged on the working tree. It is for display: no decision reads it. */
export interface GateState {
  open: boolean;
  unmet: Condition['name'][];
  at: string;
  /** An agent has edited a file since, or a handoff has opened. */
  stale: boolean;
}

const STATE_FILE = `${LOCAL_DIR}/gate.json`;

export function lastGate(root: string): GateState | undefined {
  try {
    return readJson(join(root, STATE_FILE)) as GateState | undefined;
  } catch {
    return undefined;
  }
}

export function rememberGate(root: string, state: GateState): void {
  try {
    writeAtomically(join(root, STATE_FILE), JSON.stringify(state));
  } catch {
    // A read-only checkout can still be judged.
  }
}

export function markGateStale(root: string): void {
  const state = lastGate(root);
  if (state && !state.stale) rememberGate(root, { ...state, open: false, stale: true });
}
