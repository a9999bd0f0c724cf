import { readdirSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { writeAtomically } from '../base/atomic-file.ts';
import { LOCAL_DIR } from '../base/layout.ts';
import { removeTree } from '../base/removal.ts';
import { readJson } from '../base/text-file.ts';

const KEEP_MS = 7 * 24 * 60 * 60 * 1000;

/** Where one feature keeps what it knows about one conversation. */
export function sessionFile(root: string, session: string, feature: string): string {
  return join(root, LOCAL_DIR, 'sessions', `${session.replace(/[^\w-]/g, '_').slice(0, 128)}.${feature}`);
}

export function readSessionState<State>(root: string, session: string, feature: string): State | undefined {
  return readJson(sessionFile(root, session, feature)) as State | undefined;
}

/** A conversation's first write also clears away the state of conversations that ended a week ago. */
export function writeSessionState(root: string, session: string, feature: string, state: object): void {
  const file = sessionFile(root, session, feature);
  const isFirst = !statSync(file, { throwIfNoEntry: false });
  writeAtomically(file, JSON.stringify(state));
  if (!isFirst) return;
  for (const name of readdirSync(dirname(file))) {
    const path = join(dirname(file), name);
    const changedAt = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
    if (Date.now() - changedAt > KEEP_MS) removeTree(path);
  }
}
