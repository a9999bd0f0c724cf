import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import { TEMPORARY_SUFFIX } from '../base/atomic-file.ts';
import { globMatcher } from '../base/globs.ts';
import { HARNESS_DIR, LOCAL_DIR } from '../base/layout.ts';
import type { Finding, Plan } from './plan.ts';
import type { ProjectView } from './wanted.ts';

export const BACKUPS_DIR = `${LOCAL_DIR}/backups`;

/** What the runtime keeps in the local folder for its own use. */
const RUNTIME_STATE = [
  ...['sessions', 'cache', 'snapshots', 'evidence.md', 'gate.json'],
  ...['ledger', 'traces', 'slots', 'review-brief*.md', '*.lock', '*.lock.clearing', `*${TEMPORARY_SUFFIX}`],
];

/** Sorts what a removal's plan leaves in our folder: the runtime's state and empty folders go, the rest is named. */
export function leftovers(view: ProjectView, plan: Plan): { sweep: string[]; kept: Finding[] } {
  const planned = new Set([...plan.changes, ...plan.findings].map(({ path }) => path));
  const isState = globMatcher(RUNTIME_STATE, false);
  const sweep: string[] = [];
  const kept: Finding[] = [];
  const visit = (dir: string): void => {
    const names = view.list(dir);
    if (names.length === 0 && !plan.emptyFolders.includes(dir)) sweep.push(dir);
    for (const name of names) {
      const path = `${dir}/${name}`;
      if (planned.has(path)) continue;
      if (dir === LOCAL_DIR && isState(name)) sweep.push(path);
      else if (path === BACKUPS_DIR) kept.push({ path, kind: 'kept', message: 'backups of your files' });
      else if (lstatSync(join(view.root, path)).isDirectory() && !view.exists(`${path}/.git`)) visit(path);
      else kept.push({ path, kind: 'kept', message: 'you or your agents wrote it' });
    }
  };
  if (view.exists(HARNESS_DIR)) visit(view.realPath(HARNESS_DIR));
  return { sweep, kept };
}
