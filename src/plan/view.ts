import { existsSync, lstatSync, readdirSync, readlinkSync, realpathSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { nulSeparated, tryGit } from '../base/git.ts';
import { errorCode, Refusal } from '../base/refusal.ts';
import { readText } from '../base/text-file.ts';
import type { ProjectView } from './wanted.ts';

export function relativePath(root: string, path: string): string {
  return relative(root, path).replaceAll(sep, '/');
}

/** Like realpath, but for a path that need not exist: a link to a missing file leads to where that file would be. */
function followLinks(path: string): string {
  try {
    if (!lstatSync(path, { throwIfNoEntry: false })) return join(followLinks(dirname(path)), basename(path));
    return realpathSync.native(path);
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return followLinks(resolve(followLinks(dirname(path)), readlinkSync(path)));
    if (errorCode(error) === 'ELOOP') throw new Refusal(`${path} is a link that leads in a circle. Delete the link.`);
    if (errorCode(error) === 'ENOTDIR') return join(followLinks(dirname(path)), basename(path));
    throw error;
  }
}

/** Whether the folder or one above it has a `.git`, which spares a git call where none has. */
export function inRepository(dir: string): boolean {
  return existsSync(join(dir, '.git')) || (dirname(dir) !== dir && inRepository(dirname(dir)));
}

/** `root` is a real path. */
export function projectView(root: string): ProjectView {
  return {
    root,
    exists: (path) => existsSync(join(root, path)),
    read: (path) => readText(join(root, path)),
    realPath: (path) => relativePath(root, followLinks(resolve(root, path))),
    list(dir) {
      try {
        return readdirSync(join(root, dir)).sort();
      } catch (error) {
        if (errorCode(error) === 'ENOENT' || errorCode(error) === 'ENOTDIR') return [];
        throw error;
      }
    },
    tracked(globs) {
      if (globs.length === 0 || !inRepository(root)) return [];
      return nulSeparated(tryGit(root, ['ls-files', '-z', '--', ...globs.map((glob) => `:(glob)${glob}`)]));
    },
  };
}

/** Where a write to `path` would land. Anywhere outside the project, or inside git's own folder, is refused. */
export function writablePath(view: ProjectView, path: string): string {
  const real = view.realPath(path);
  if (isAbsolute(real) || /^\.\.(?:\/|$)|(?:^|\/)\.git(?:\/|$)/i.test(real)) {
    throw new Refusal(
      `${path} leads outside the project's files, to ${real}. Make it a file or folder of the project.`,
    );
  }
  return real;
}
