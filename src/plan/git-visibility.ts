import { basename, posix, resolve } from 'node:path';
import { git, nulSeparated, tryGit } from '../base/git.ts';
import { HARNESS_DIR } from '../base/layout.ts';
import { inRepository } from './view.ts';
import type { Wanted } from './wanted.ts';

/** Stands for the repository's exclude file, which in a worktree or a subfolder lies outside the project. */
export const EXCLUDE_FILE = '.git/info/exclude';

export interface Checkout {
  excludeFile: string;
  /** The project's folder from the top of the checkout, with a final slash; empty at the top. */
  prefix: string;
  /** The name of a linked worktree; empty in the main one. */
  worktree: string;
}

/** Undefined outside a repository. Inside one git has to answer, or a personal install would stay in plain sight. */
export function checkoutOf(root: string): Checkout | undefined {
  if (!inRepository(root)) return undefined;
  const query = ['rev-parse', '--git-common-dir', '--git-dir', '--show-prefix'];
  const [common = '', own = '', prefix = ''] = git(root, query).split('\n');
  const isLinked = basename(resolve(root, own, '..')) === 'worktrees';
  return { excludeFile: resolve(root, common, 'info', 'exclude'), prefix, worktree: isLinked ? basename(own) : '' };
}

/** For each path that an ignore pattern matches, that pattern's file and whether it is a `!` exception. */
export function ignoreRules(root: string, paths: string[]): Map<string, { source: string; negated: boolean }> {
  const rules = new Map<string, { source: string; negated: boolean }>();
  if (paths.length === 0 || !inRepository(root)) return rules;
  // With -n git answers each path with one line, in order, so its quoting of names does not matter.
  const query = ['-c', 'core.quotePath=false', 'check-ignore', '-v', '-n', '--', ...paths.map((path) => `./${path}`)];
  for (const [i, line] of (tryGit(root, query)?.split('\n') ?? []).entries()) {
    const [, source, bang] = /^"?(.+?)"?:\d+:(!?)/.exec(line) ?? [];
    if (source) rules.set(paths[i] as string, { source, negated: bang === '!' });
  }
  return rules;
}

/** The folders that an ignore file of ours makes exceptions of, which git cannot know until it is written. */
export function reopenedFolders(file: Wanted): string[] {
  if (!('text' in file) || basename(file.path) !== '.gitignore') return [];
  return [...file.text.matchAll(/^!(.+\/)$/gm)].map(([, dir = '']) => posix.join(posix.dirname(file.path), dir));
}

/** The paths at which a write would show in `git status`, whatever the exclude file says, and why. */
export function exposedPaths(root: string, paths: string[]): Map<string, string> {
  const exposed = new Map<string, string>();
  for (const [path, { source, negated }] of ignoreRules(root, paths)) {
    // Git does not look into an excluded folder, so no exception reaches into ours.
    const outranksExclude = basename(source) === '.gitignore' && !path.startsWith(`${HARNESS_DIR}/`);
    if (negated && outranksExclude) exposed.set(path, `${source} keeps it from being ignored`);
  }
  const tracked = git(root, ['--literal-pathspecs', 'ls-files', '-z', '--', ...paths]);
  for (const path of nulSeparated(tracked)) exposed.set(path, 'git tracks it');
  return exposed;
}

/** The block that hides these files. All worktrees and subfolders share the file, so each install names its own. */
export function excludeBlock({ prefix, worktree }: Checkout, paths: string[]): Wanted {
  const hidden = [`${HARNESS_DIR}/`, ...paths.filter((path) => !path.startsWith(`${HARNESS_DIR}/`))];
  const text = hidden.map((path) => `/${(prefix + path).replace(/[\\*?[]| $/g, '\\$&')}\n`).join('');
  const name = [worktree && `(${worktree})`, prefix].filter(Boolean).join(' ').trim();
  return { kind: 'block', path: EXCLUDE_FILE, comment: 'hash', name, text };
}
