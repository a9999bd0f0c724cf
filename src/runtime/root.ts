import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { RUNTIME_FILE } from '../base/layout.ts';

/** The nearest folder at or above `cwd` that holds the harness. Inside a linked worktree, that is the worktree. */
export function findRoot(cwd: string): string | undefined {
  for (let dir = resolve(cwd); ; dir = dirname(dir)) {
    if (existsSync(join(dir, RUNTIME_FILE))) return dir;
    if (dirname(dir) === dir) return undefined;
  }
}
