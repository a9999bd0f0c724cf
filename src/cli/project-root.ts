import { existsSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname } from 'node:path';
import { Refusal } from '../base/refusal.ts';

export function projectRoot(dir: string): string {
  if (existsSync(dir) && statSync(dir).isDirectory()) return realpathSync.native(dir);
  throw new Refusal(`${dir} is not a folder. Create it, or name the project's root folder.`);
}

/** In a home folder our files would be the clients' global settings, and apply to every project. */
export function installRoot(dir: string): string {
  const root = projectRoot(dir);
  const isHome = existsSync(homedir()) && realpathSync.native(homedir()) === root;
  if (!isHome && dirname(root) !== root) return root;
  const what = isHome ? 'your home folder' : 'the root of the file system';
  throw new Refusal(`${root} is ${what}, not a project. Run this in a project's folder.`);
}
