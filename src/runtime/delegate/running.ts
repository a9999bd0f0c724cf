import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { LOCAL_DIR } from '../../base/layout.ts';
import { isHeld } from '../process/file-lock.ts';

/** Each running delegate holds one lock here, and one in its category's folder where that has a limit. */
export function slotsDir(root: string, category?: string): string {
  return join(root, LOCAL_DIR, 'slots', category ? `category-${encodeURIComponent(category)}` : 'all');
}

/** Delegates and reviewers at work in this checkout. Starts no process, so a status line can ask. */
export function runningDelegates(root: string): number {
  const dir = slotsDir(root);
  const locks = existsSync(dir) ? readdirSync(dir).filter((name) => name.endsWith('.lock')) : [];
  return locks.filter((name) => isHeld(join(dir, name))).length;
}
