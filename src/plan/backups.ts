import { join } from 'node:path';
import { copySync, outputFileSync, removeSync } from 'fs-extra';
import { locate } from './survey.ts';
import type { ProjectView } from './wanted.ts';

/** Copies files into `dir` with their mode, so that a private file stays private, and with their time. */
export function backUp(view: ProjectView, dir: string, paths: string[]): void {
  const target = locate(view, dir);
  // Backups outlive a removal, and with it the ignore file that covers them.
  outputFileSync(join(target, '.gitignore'), '*\n');
  for (const path of paths) {
    copySync(locate(view, path), join(target, path), { dereference: true, preserveTimestamps: true });
  }
}

export function discardBackup(view: ProjectView, dir: string): void {
  removeSync(locate(view, dir));
}
