import { existsSync, lstatSync } from 'node:fs';
import { join } from 'node:path';
import { git, nulSeparated, runGit } from '../../base/git.ts';
import { LOCAL_DIR } from '../../base/layout.ts';
import { differingFiles, logTarget } from '../contract/snapshot.ts';
import { notARepository } from '../contract/working-tree.ts';
import type { Project } from '../project.ts';

const STATUS = 'status --porcelain=v2 -z --branch --no-ahead-behind --no-renames --untracked-files=all -- .'.split(' ');
/** The path on a line for a changed, an unmerged or an untracked file. */
const LISTED_PATH = /^(?:1(?: \S+){7}|u(?: \S+){9}|\?) (.*)/s;

function status(root: string): { commit: string | undefined; dirty: string[] } {
  const { status: code, stdout, stderr } = runGit(root, STATUS, { env: { LC_ALL: 'C' } });
  if (code !== 0) throw notARepository(root, stderr);
  const output = stdout.toString();
  const prefix = existsSync(join(root, '.git')) ? '' : git(root, ['rev-parse', '--show-prefix']);
  return {
    commit: /^# branch\.oid ([0-9a-f]+)\0/.exec(output)?.[1],
    dirty: nulSeparated(output).flatMap((line) => LISTED_PATH.exec(line)?.[1]?.slice(prefix.length) ?? []),
  };
}

function stampOf(root: string, path: string): string {
  const stats = existsSync(join(root, path)) && lstatSync(join(root, path));
  return stats ? `${stats.size} ${stats.mtimeMs} ${stats.mode}` : 'absent';
}

/**
 * Returns a function that lists the files written since this call, committed or not. Files that were already dirty
 * are compared by size and time, which costs one git call where the fingerprint's hashing costs four.
 */
export function watchChanges(project: Project): () => string[] {
  const { root } = project;
  const before = status(root);
  const stamps = new Map(before.dirty.map((path) => [path, stampOf(root, path)]));
  const log = logTarget(root);
  return () => {
    const after = status(root);
    const edits = new Map();
    const committed = differingFiles(project, { commit: before.commit, edits }, { commit: after.commit, edits });
    const candidates = new Set([...before.dirty, ...after.dirty, ...committed.map(({ path }) => path)]);
    return [...candidates]
      .filter((path) => path !== log && !path.startsWith(`${LOCAL_DIR}/`) && stamps.get(path) !== stampOf(root, path))
      .sort();
  };
}
