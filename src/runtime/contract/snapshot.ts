import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { TEMPORARY_SUFFIX } from '../../base/atomic-file.ts';
import { git, nulSeparated, runGit, tryGit } from '../../base/git.ts';
import { LOG_FILE } from '../../base/layout.ts';
import { Refusal } from '../../base/refusal.ts';
import { secretMatcher } from '../../base/secret-files.ts';
import { type Project, projectPath, secretFilesOf } from '../project.ts';
import { entryOf, treeId } from './git-tree.ts';
import { BOOKKEEPING, type ChangedFile, isBookkeeping } from './scope.ts';
import { type Edit, entriesAfter, notARepository, readWorkingTree, type WorkingTree } from './working-tree.ts';

/** The project's content at one moment. */
export interface Snapshot extends WorkingTree {
  /** The start of the git tree id of that content, so a working tree, its commit and any clone agree on it. */
  fingerprint: string;
}

const FINGERPRINT_LENGTH = 16;
/** Claude Code makes its subagents' worktrees here. */
const CLIENT_WORKTREES = '.claude/worktrees/';

/** The file that holds the log's text, which is another where the log is a link. */
export function logTarget(root: string): string {
  const log = join(root, LOG_FILE);
  return (existsSync(log) && projectPath(realpathSync(root), realpathSync(log))) || LOG_FILE;
}

function commitOf(root: string, ref: string): string {
  const verify = ['rev-parse', '--verify', '--quiet', '--end-of-options', `${ref}^{commit}`];
  const { status, stdout, stderr } = runGit(root, verify, { env: { LC_ALL: 'C' } });
  if (status === 0) return stdout.toString().trim();
  if (status !== 1) throw notARepository(root, stderr);
  throw new Refusal(`"${ref}" names no commit in this repository. Check the name, or fetch it.`);
}

export function workingTreeOf(project: Project): WorkingTree {
  const log = logTarget(project.root);
  const isSecret = secretMatcher(secretFilesOf(project));
  return readWorkingTree(project.root, {
    always: (path) => path === log || isBookkeeping(path),
    untracked: (path) => isSecret(path) || path.startsWith(CLIENT_WORKTREES) || path.endsWith(TEMPORARY_SUFFIX),
  });
}

/** The working tree or, given a ref, that commit. */
export function takeSnapshot(project: Project, ref?: string): Snapshot {
  const { root } = project;
  const { commit, edits }: WorkingTree =
    ref === undefined ? workingTreeOf(project) : { commit: commitOf(root, ref), edits: new Map() };
  const changes = entriesAfter(edits);
  for (const path of [...BOOKKEEPING, logTarget(root)]) changes.set(path, '');
  const id = treeId(root, commit, changes);
  if (!id && tryGit(root, ['check-ignore', '.'])) {
    throw new Refusal(`The repository above ${root} ignores this folder, so git sees no edit in it. Run: git init`);
  }
  return { commit, edits, fingerprint: (id ?? '').padEnd(FINGERPRINT_LENGTH, '0').slice(0, FINGERPRINT_LENGTH) };
}

export function fingerprint(project: Project, ref?: string): string {
  return takeSnapshot(project, ref).fingerprint;
}

export function emptyTree(root: string): string {
  return git(root, ['hash-object', '-t', 'tree', '/dev/null']);
}

function committedEdits(root: string, before?: string, after?: string): [string, Edit][] {
  if (before === after) return [];
  const trees = [before, after].map((commit) => commit ?? emptyTree(root));
  const diff = ['diff-tree', '-r', '-z', '--no-renames', '--relative', '--ignore-submodules=none', ...trees];
  const items = nulSeparated(git(root, diff));
  const log = logTarget(root);
  return items.flatMap((item, index): [string, Edit][] => {
    const path = items[index + 1] as string;
    if (index % 2 === 1 || path === log || isBookkeeping(path)) return [];
    const [fromMode, toMode, fromId, toId] = item.slice(1).split(' ');
    return [[path, { from: entryOf(fromMode, fromId), to: entryOf(toMode, toId) }]];
  });
}

/** The net edits that lead from one state of the project to another. */
export function editsBetween(root: string, before: WorkingTree, after: WorkingTree): Map<string, Edit> {
  const undone = [...before.edits].map(([path, { from, to }]): [string, Edit] => [path, { from: to, to: from }]);
  const net = new Map<string, Edit>();
  for (const [path, { from, to }] of [
    ...undone,
    ...committedEdits(root, before.commit, after.commit),
    ...after.edits,
  ]) {
    net.set(path, { from: net.get(path)?.from ?? from, to });
  }
  return new Map([...net].filter(([, { from, to }]) => from !== to).sort(([a], [b]) => (a < b ? -1 : 1)));
}

export function changedFile([path, { from, to }]: [string, Edit]): ChangedFile {
  return { path, status: from && to ? 'modified' : to ? 'added' : 'deleted' };
}

export function differingFiles({ root }: Project, before: WorkingTree, after: WorkingTree): ChangedFile[] {
  return [...editsBetween(root, before, after)].map(changedFile);
}
