// Paths here are from the project's root, with forward slashes; the root itself is `.`.
import { posix } from 'node:path';

export function pathIn(dir: string, path: string): string {
  return posix.join(dir, path.replaceAll('\\', '/')).replace(/(?<=.)\/$/, '');
}

export const folderOf = (path: string): string => posix.dirname(path);
export const nameOf = (path: string): string => posix.basename(path);

export function isWithin(path: string, dir: string): boolean {
  return dir === '.' || path === dir || path.startsWith(`${dir}/`);
}

/** `path`, which lies within `dir`, as seen from there. */
export function seenFrom(dir: string, path: string): string {
  return dir === '.' ? path : path.slice(dir.length + 1) || '.';
}

/** The folder and each one above it, nearest first. */
export function upFrom(dir: string): string[] {
  return dir === '.' || dir === '/' ? ['.'] : [dir, ...upFrom(folderOf(dir))];
}

export function hasAbove(dir: string, matches: (above: string) => boolean): boolean {
  return upFrom(dir).slice(1).some(matches);
}
