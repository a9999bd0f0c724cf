import { git, nulSeparated, runGit } from '../../base/git.ts';
import { withSpareIndex } from './spare-index.ts';
import { repositoryRoot, type Worktree, withRepository } from './worktree.ts';

export function pathsBetween(cwd: string, from: string, to: string, ...flags: string[]): string[] {
  return nulSeparated(git(cwd, ['diff-tree', '-r', '-z', '--name-only', ...flags, from, to]));
}

/**
 * Merges what the delegate changed into the working tree, beside what changed there meanwhile, and returns the files
 * in conflict. With any conflict nothing is written.
 */
export function mergeWorktree({ project, start }: Worktree, theirs: string): string[] {
  const top = repositoryRoot(project.root);
  const changed = pathsBetween(top, start, theirs);
  if (changed.length === 0) return [];
  return withRepository(project, () =>
    withSpareIndex(top, (index) => {
      index.git(['read-tree', start]);
      index.update(changed);
      const ours = index.git(['write-tree']);
      const differing = new Set(pathsBetween(top, ours, theirs));
      if (differing.size === 0) return [];

      const alreadyHere = changed.filter((path) => !differing.has(path)).map((path) => `:(exclude,literal)${path}`);
      const { stdout: input } = runGit(top, [
        'diff-tree',
        '-p',
        '--binary',
        '--full-index',
        start,
        theirs,
        '--',
        ...alreadyHere,
      ]);
      const apply = ['apply', '--cached', '--3way', '--whitespace=nowarn'];
      if (runGit(top, apply, { env: index.env, input }).status !== 0) {
        const unmerged = nulSeparated(index.git(['ls-files', '-z', '--unmerged'])).map((line) =>
          line.replace(/^.*?\t/s, ''),
        );
        const changedByBoth = pathsBetween(top, start, ours).filter((path) => differing.has(path));
        return [...new Set([unmerged, changedByBoth].find((paths) => paths.length > 0) ?? differing)];
      }

      const merged = index.git(['write-tree']);
      index.git(['read-tree', ours]);
      index.update(changed);
      index.git(['read-tree', '-m', '-u', ours, merged]);
      return [];
    }),
  );
}
