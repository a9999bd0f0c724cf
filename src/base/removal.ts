// Not rmSync: on Windows, from Node 23 to 24.13.0, it crashes or silently does nothing where a path is not ASCII.
// See https://github.com/nodejs/node/issues/61067.
import { lstatSync, readdirSync, rmdirSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import { errorCode } from './refusal.ts';

function unlessGone(remove: () => void): void {
  try {
    remove();
  } catch (error) {
    if (errorCode(error) !== 'ENOENT') throw error;
  }
}

/** Deletes a file or a link, if it is there. */
export function removeFile(path: string): void {
  unlessGone(() => unlinkSync(path));
}

/** Deletes whatever is at the path, a folder with all that it holds. Of a link, only the link goes. */
export function removeTree(path: string): void {
  unlessGone(() => {
    if (lstatSync(path).isDirectory()) {
      for (const name of readdirSync(path)) removeTree(join(path, name));
      rmdirSync(path);
    } else unlinkSync(path);
  });
}
