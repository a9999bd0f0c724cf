import { cpSync, existsSync, mkdirSync, readdirSync, renameSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { attempt } from '../../base/attempt.ts';
import { git, nulSeparated, tryGit } from '../../base/git.ts';
import { globMatcher } from '../../base/globs.ts';
import { HARNESS_DIR, LOCAL_DIR, LOG_FILE } from '../../base/layout.ts';
import { removeTree } from '../../base/removal.ts';
import { secretMatcher } from '../../base/secret-files.ts';
import { readBytes } from '../../base/text-file.ts';
import { GITLINK } from '../contract/git-tree.ts';
import { withLock } from '../process/file-lock.ts';
import { type Project, secretFilesOf } from '../project.ts';
import { withSpareIndex } from './spare-index.ts';

/** Inside the project, so that the clients' trust in it and its node_modules reach the worktree. */
const WORKTREES_DIR = `${LOCAL_DIR}/worktrees`;
const LEFTOVERS_DIR = `${LOCAL_DIR}/leftovers`;

/** What the clients and the guard need, and a personal install keeps from git. */
const SETUP = [HARNESS_DIR, '.claude', '.agents', '.codex', '.gemini', '.opencode', 'opencode.json', 'opencode.jsonc'];
const INSTRUCTIONS = ['CLAUDE.md', 'CLAUDE.local.md', 'AGENTS.md', 'GEMINI.md', LOG_FILE];
const NOT_SETUP = [LOCAL_DIR, '.claude/worktrees', '.opencode/node_modules'];
/** Made by tools, and no one's work. */
const CACHES = ['node_modules', '__pycache__', '.pytest_cache', '.ruff_cache', '.mypy_cache'];
/** OpenCode writes these on every start. */
const OPENCODE_CACHES = ['.gitignore', 'package.json', 'package-lock.json', 'bun.lock'].map(
  (name) => `.opencode/${name}`,
);

const AUTHOR = Object.fromEntries(
  ['AUTHOR', 'COMMITTER'].flatMap((role) => ['NAME', 'EMAIL'].map((part) => [`GIT_${role}_${part}`, 'agent-harness'])),
);

export interface Worktree {
  project: Project;
  /** The run's id. */
  id: string;
  /** The folder, from the project's root. */
  path: string;
  /** The project's root within the worktree, which differs from `path` where the project is part of a repository. */
  cwd: string;
  /** The commit that holds the working tree as the delegate found it. */
  start: string;
  /** Ignored files that were copied in. */
  copied: string[];
}

/** Parallel delegates take turns at the repository. */
export function withRepository<Result>({ root }: Project, work: () => Result): Result {
  return withLock(join(root, `${WORKTREES_DIR}.lock`), work);
}

/** Stores the files of the checkout around `dir` as a git tree. Ignored files and changes to secret files stay out. */
function storeTree(project: Project, dir: string, commit: string | undefined, skipped: string[]): string {
  const isSecret = secretMatcher(secretFilesOf(project));
  return withSpareIndex(dir, (index) => {
    index.git(['read-tree', commit ?? '--empty']);
    const listed = index.git(['ls-files', '-z', '--modified', '--others', '--exclude-standard', '--', ':/']);
    const staged = git(dir, ['diff', '--cached', '--name-only', '-z', '--diff-filter=A', '--relative']);
    const isSkipped = globMatcher([LOCAL_DIR, ...skipped], false);
    index.update(nulSeparated(listed + staged).filter((path) => !isSecret(path) && !isSkipped(path)));
    return index.git(['write-tree']);
  });
}

/** The worktree's content now. Its copy of the log stays out: parallel delegates would all conflict on that. */
export function contentOf({ project, cwd, start }: Worktree): string {
  return storeTree(project, cwd, start, [LOG_FILE]);
}

function copySetup(project: Project, cwd: string): string[] {
  const pathspecs = [...SETUP, ...INSTRUCTIONS, ...NOT_SETUP.map((path) => `:(exclude)${path}`)];
  const ignored = git(project.root, [
    'ls-files',
    '-z',
    '--others',
    '--ignored',
    '--exclude-standard',
    '--',
    ...pathspecs,
  ]);
  const isSecret = secretMatcher(secretFilesOf(project));
  const paths = nulSeparated(ignored).filter((path) => !isSecret(path) && !path.endsWith('/'));
  for (const path of paths) cpSync(join(project.root, path), join(cwd, path), { verbatimSymlinks: true });
  return paths;
}

/** A checkout of the working tree as it is now, uncommitted work included. No branch is made. */
export function addWorktree(project: Project, id: string): Worktree {
  const { root } = project;
  const path = `${WORKTREES_DIR}/${id}`;
  const cwd = resolve(root, path, git(root, ['rev-parse', '--show-prefix']));
  return withRepository(project, () => {
    const head = tryGit(root, ['rev-parse', '--verify', '--quiet', 'HEAD']);
    const commit = ['commit-tree', storeTree(project, root, head, []), '--no-gpg-sign', ...(head ? ['-p', head] : [])];
    const start = git(root, [...commit, '-m', `The working tree before delegate ${id}`], { env: AUTHOR });
    // In two steps, so that the project's post-checkout hook does not run.
    git(root, ['worktree', 'add', '--quiet', '--detach', '--no-checkout', path, start]);
    git(join(root, path), ['read-tree', '--reset', '-u', start]);
    return { project, id, path, cwd, start, copied: copySetup(project, cwd) };
  });
}

/** Takes away what the harness itself put there: its state, and the copies that still match their originals. */
function clearSetup({ project, cwd, copied }: Worktree): void {
  const isUnchanged = (path: string): boolean =>
    readBytes(join(project.root, path))?.equals(readBytes(join(cwd, path)) ?? Buffer.alloc(0)) === true;
  for (const path of [LOCAL_DIR, ...copied.filter(isUnchanged)]) removeTree(join(cwd, path));
}

/** What a checkout holds beyond `tree`: ignored and secret files, the log, and the content of nested repositories and submodules. */
function beyond(top: string, tree: string): string[] {
  return withSpareIndex(top, (index) => {
    index.git(['read-tree', tree]);
    const others = [
      '--others',
      '--directory',
      '--no-empty-directory',
      ...[...CACHES, ...OPENCODE_CACHES].map((name) => `--exclude=**/${name}`),
    ];
    const files = nulSeparated(index.git(['ls-files', '-z', '--modified', ...others]));
    const nested = nulSeparated(index.git(['ls-files', '-z', '--stage']))
      .flatMap((line) => (line.startsWith(GITLINK) ? line.slice(line.indexOf('\t') + 1) : []))
      .filter((path) => attempt(() => readdirSync(join(top, path)))?.length);
    return [...new Set([...files, ...nested])].filter((path) => existsSync(join(top, path)));
  });
}

/** Removes a worktree whose content is `tree`. What lies in it beyond that moves to a folder, which is returned. */
export function removeWorktree(worktree: Worktree, tree: string): string | undefined {
  const { project, id, path } = worktree;
  const top = join(project.root, path);
  const kept = `${LEFTOVERS_DIR}/${id}`;
  clearSetup(worktree);
  const paths = beyond(top, tree);
  for (const leftover of paths) {
    const target = join(project.root, kept, leftover);
    mkdirSync(dirname(target), { recursive: true });
    renameSync(join(top, leftover), target);
  }
  withRepository(project, () => git(project.root, ['worktree', 'remove', '--force', path]));
  return paths.length > 0 ? kept : undefined;
}
