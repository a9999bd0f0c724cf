import { lstatSync, readdirSync, type Stats } from 'node:fs';
import { join, posix } from 'node:path';
import { attempt } from '../../base/attempt.ts';
import { git, nulSeparated, runGit } from '../../base/git.ts';
import { type SpareIndex, withSpareIndex } from './spare-index.ts';
import { type Worktree, withRepository } from './worktree.ts';

export function pathsBetween(cwd: string, from: string, to: string, ...flags: string[]): string[] {
  return nulSeparated(git(cwd, ['diff-tree', '-r', '-z', '--name-only', ...flags, from, to]));
}

const statsOf = (top: string, path: string): Stats | undefined => attempt(() => lstatSync(join(top, path)));

/**
 * What stands where the delegate added a file: a file in the place of its folder, or a folder with other content. Git
 * would delete these without a word where they are ignored.
 */
function obstacles(top: string, added: string[], changed: Set<string>): string[] {
  const staying = (path: string): string[] => {
    const stats = statsOf(top, path);
    if (!stats?.isDirectory()) return stats && !changed.has(path) ? [path] : [];
    return readdirSync(join(top, path)).flatMap((name) => staying(`${path}/${name}`));
  };
  const folders = new Set(added.map((path) => posix.dirname(path)));
  for (const folder of folders) folders.add(posix.dirname(folder));
  const notFolders = [...folders].filter((folder) => !statsOf(top, folder)?.isDirectory());
  return [...notFolders, ...added].filter((path) => staying(path).length > 0);
}

/** Applies the step from `base` to `theirs` to the index by a three-way merge, and says whether it was clean. */
function applies(top: string, index: SpareIndex, base: string, theirs: string, skipped: string[]): boolean {
  const patch = join(index.scratch, 'patch');
  const pathspecs = skipped.map((path) => `:(exclude,literal)${path}`);
  git(top, ['diff-tree', '-p', '--binary', '--full-index', `--output=${patch}`, base, theirs, '--', ...pathspecs]);
  return runGit(top, ['apply', '--cached', '--3way', '--whitespace=nowarn', patch], { env: index.env }).status === 0;
}

/**
 * Merges what the delegate changed into the working tree, beside what changed there meanwhile, and returns the files
 * in conflict. With any conflict nothing is written.
 */
export function mergeWorktree({ project, start }: Worktree, theirs: string): string[] {
  const top = git(project.root, ['rev-parse', '--show-toplevel']);
  const changed = pathsBetween(top, start, theirs);

  function merge(index: SpareIndex): string[] {
    const added = pathsBetween(top, start, theirs, '--diff-filter=A');
    const inTheWay = obstacles(top, added, new Set(changed));
    if (inTheWay.length > 0) return inTheWay;

    // Git refuses the name of a folder, which the delegate may have replaced with a file.
    const folders = new Set(added.filter((path) => statsOf(top, path)?.isDirectory()));
    const files = changed.filter((path) => !folders.has(path));
    index.git(['read-tree', start]);
    index.update(files);
    const ours = index.git(['write-tree']);
    const differing = new Set(pathsBetween(top, ours, theirs));
    if (differing.size === 0) return [];

    const alreadyHere = changed.filter((path) => !differing.has(path));
    if (!applies(top, index, start, theirs, alreadyHere)) {
      // Git marks no entry where it cannot merge at all, as with a file that one side deleted.
      const unmerged = nulSeparated(index.git(['diff-files', '-z', '--name-only', '--diff-filter=U']));
      const changedByBoth = pathsBetween(top, start, ours).filter((path) => differing.has(path));
      return [...new Set([unmerged, changedByBoth].find((paths) => paths.length > 0) ?? differing)];
    }

    const merged = index.git(['write-tree']);
    index.git(['read-tree', ours]);
    index.update(files);
    index.git(['read-tree', '-m', '-u', ours, merged]);
    return [];
  }

  return changed.length === 0 ? [] : withRepository(project, () => withSpareIndex(top, merge));
}
