import { existsSync, lstatSync, readdirSync, readlinkSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { tryGit } from '../base/git.ts';
import { globMatcher, literalPiece } from '../base/globs.ts';
import { errorCode, Refusal } from '../base/refusal.ts';
import { readText } from '../base/text-file.ts';
import type { ProjectView } from './wanted.ts';

/** Like realpath, but for a path that need not exist: a link to a missing file leads to where that file would be. */
function followLinks(path: string): string {
  try {
    return realpathSync.native(path);
  } catch (error) {
    if (errorCode(error) === 'ELOOP') throw new Refusal(`${path} is a link that leads in a circle. Delete the link.`);
    if (!isAbsent(error) || dirname(path) === path) throw error;
    const dir = followLinks(dirname(path));
    const isLink = errorCode(error) === 'ENOENT' && lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
    return isLink ? followLinks(resolve(dir, readlinkSync(path))) : join(dir, basename(path));
  }
}

function isAbsent(error: unknown): boolean {
  return errorCode(error) === 'ENOENT' || errorCode(error) === 'ENOTDIR';
}

const PLAIN_PATH = /^(?:(?!\.\.?\/)[\w.-]+\/)*(?!\.\.?$)[\w.-]+$/;

/** Resolves each folder once, and most files with one lstat or none, since an install asks for hundreds of paths. */
function realPaths(root: string): (path: string) => string {
  const known = new Map<string, { real: string; isFolder: boolean }>([['', { real: '', isFolder: true }]]);
  const slowly = (path: string): string => relative(root, followLinks(resolve(root, path))).replaceAll(sep, '/');
  const look = (path: string): { real: string; isFolder: boolean } => {
    let entry = known.get(path);
    if (entry) return entry;
    const cut = path.lastIndexOf('/');
    const parent = look(path.slice(0, Math.max(cut, 0)));
    const stats = parent.isFolder ? lstatSync(`${root}/${path}`, { throwIfNoEntry: false }) : undefined;
    // Where letter case does not count, an existing file may be spelled otherwise.
    const isAsWritten = !stats || (process.platform === 'linux' && !stats.isSymbolicLink());
    const real = isAsWritten ? (parent.real && `${parent.real}/`) + path.slice(cut + 1) : slowly(path);
    entry = { real, isFolder: Boolean(stats && (isAsWritten ? stats.isDirectory() : existsSync(`${root}/${path}/.`))) };
    known.set(path, entry);
    return entry;
  };
  return (path) => (PLAIN_PATH.test(path) ? look(path).real : slowly(path));
}

/** Whether the folder is in a repository, without a git call. Codex's sandbox leaves empty `.git` folders behind. */
export function inRepository(dir: string): boolean {
  const git = join(dir, '.git');
  const isHere = existsSync(git) && (existsSync(join(git, 'HEAD')) || statSync(git).isFile());
  return isHere || (dirname(dir) !== dir && inRepository(dirname(dir)));
}

/**
 * The paths of a `-z` listing that match. Git would try each glob on each path, which takes half a second for 100,000
 * files, so the listing is first searched for a literal piece of each glob.
 */
function matching(listing: string, globs: readonly string[]): string[] {
  const pieces = globs.map(literalPiece);
  const hits = listing.matchAll(new RegExp(`(?:${pieces.join('|').replaceAll('.', '\\.')})[^\\0]*\\0`, 'g'));
  const paths = [...hits].map(({ 0: end, index }) =>
    listing.slice(listing.lastIndexOf('\0', index) + 1, index + end.length - 1),
  );
  return paths.filter(globMatcher(globs, false));
}

/** `root` is a real path. */
export function projectView(root: string): ProjectView {
  let index: string | undefined;
  return {
    root,
    exists: (path) => existsSync(join(root, path)),
    read: (path) => readText(join(root, path)),
    realPath: realPaths(root),
    list(dir) {
      try {
        return readdirSync(join(root, dir)).sort();
      } catch (error) {
        if (isAbsent(error)) return [];
        throw error;
      }
    },
    tracked(globs) {
      if (globs.length === 0) return [];
      index ??= (inRepository(root) && tryGit(root, ['ls-files', '-z'])) || '';
      return matching(index, globs);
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
