import { type Dirent, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { errorCode, messageOf } from '../base/refusal.ts';
import { decodeText, readBytes } from '../base/text-file.ts';
import { type IgnoreRules, ignoreRules } from './ignored.ts';
import { folderOf, nameOf, seenFrom, upFrom } from './paths.ts';

const MAX_MANIFEST_BYTES = 4 * 1024 * 1024;

interface Listing {
  files: string[];
  /** Links to folders are left out, so that detection stays in the project and meets no loop. */
  folders: string[];
}

/** A read-only view of a project that reads each thing once. What cannot be read is absent, and named in `problems`. */
export interface Tree {
  list(dir: string): Listing;
  hasFile(path: string): boolean;
  text(path: string): string | undefined;
  isIgnored(path: string): boolean;
  /** Computes a value once for this tree. */
  once<T>(key: string, compute: () => T): T;
  problems: Map<string, string>;
}

export function openTree(root: string): Tree {
  const cache = new Map<string, unknown>();
  const problems = new Map<string, string>();

  function once<T>(key: string, compute: () => T): T {
    if (!cache.has(key)) cache.set(key, compute());
    return cache.get(key) as T;
  }

  function entries(dir: string): Dirent[] {
    if (/^(?:\.\.(?:\/|$)|\/)/.test(dir)) return [];
    try {
      return readdirSync(join(root, dir), { withFileTypes: true });
    } catch {
      // A container's data folder is often closed to its user, and holds no manifest.
      return [];
    }
  }

  const list = (dir: string): Listing =>
    once(`list ${dir}`, () => {
      const listing: Listing = { files: [], folders: [] };
      for (const entry of entries(dir)) listing[entry.isDirectory() ? 'folders' : 'files'].push(entry.name);
      return { files: listing.files.sort(), folders: listing.folders.sort() };
    });

  const hasFile = (path: string): boolean => list(folderOf(path)).files.includes(nameOf(path));

  const text = (path: string): string | undefined =>
    once(`text ${path}`, () => {
      try {
        const bytes = hasFile(path) ? readBytes(join(root, path), MAX_MANIFEST_BYTES) : undefined;
        return bytes && decodeText(bytes);
      } catch (error) {
        const cause = errorCode(error) ?? messageOf(error).replace(join(root, path), 'it');
        problems.set(path, `could not be read (${cause})`);
        return undefined;
      }
    });

  const rulesIn = (dir: string): IgnoreRules | undefined =>
    once(`ignore ${dir}`, () => {
      const rules = text(dir === '.' ? '.gitignore' : `${dir}/.gitignore`);
      return rules ? ignoreRules(rules) : undefined;
    });

  function isIgnored(path: string): boolean {
    for (const dir of upFrom(folderOf(path))) {
      const answer = rulesIn(dir)?.(seenFrom(dir, path));
      if (answer !== undefined) return answer;
    }
    return false;
  }

  return { list, hasFile, text, isIgnored, once, problems };
}

/** Whether a fresh clone would have the file too. */
export function isShared(tree: Tree, path: string): boolean {
  return tree.hasFile(path) && !tree.isIgnored(path);
}
