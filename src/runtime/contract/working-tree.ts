import { accessSync, constants, existsSync } from 'node:fs';
import { join } from 'node:path';
import { git, nulSeparated, runGit } from '../../base/git.ts';
import { Refusal } from '../../base/refusal.ts';
import { type Entry, entryOf, GITLINK, hashFiles, treeId } from './git-tree.ts';

export interface Edit {
  from: Entry;
  to: Entry;
}

export interface WorkingTree {
  /** HEAD, unless there is no commit yet. */
  commit: string | undefined;
  /** The files that differ from that commit. */
  edits: Map<string, Edit>;
}

/** Which paths are no part of the content. */
export interface Omissions {
  always(path: string): boolean;
  untracked(path: string): boolean;
}

const STATUS = ['status', '--porcelain=v2', '-z', '--branch', '--no-ahead-behind', '--no-renames'];
const EVERY_FILE = ['--untracked-files=all', '--ignore-submodules=none', '--', '.'];
/** How many words precede the path in each kind of line: changed, unmerged and untracked. */
const WORDS_BEFORE_PATH: Record<string, number> = { 1: 8, u: 10, '?': 1 };

export function notARepository(dir: string, stderr: string): Refusal {
  if (!/not a git repository/i.test(stderr)) return new Refusal(`git cannot read ${dir}: ${stderr.trim()}`);
  return new Refusal(`${dir} is not in a git repository, and evidence is bound to git's content ids. Run: git init`);
}

export function isReadable(path: string): boolean {
  try {
    accessSync(path, constants.R_OK);
    return true;
  } catch {
    return false;
  }
}

export function entriesAfter(edits: Map<string, Edit>): Map<string, Entry> {
  return new Map([...edits].map(([path, { to }]) => [path, to]));
}

/** A submodule or nested repository counts as its commit while it is clean, and as its content while it is not. */
function nestedEntry(dir: string, { untracked }: Omissions): Entry {
  const { commit, edits } = readWorkingTree(dir, { always: () => false, untracked });
  return entryOf(GITLINK, edits.size === 0 ? commit : (treeId(dir, commit, entriesAfter(edits)) ?? commit));
}

/** How the files under `dir` differ from HEAD. Unchanged files cost one `git status` and nothing more. */
export function readWorkingTree(dir: string, omit: Omissions): WorkingTree {
  const { status, stdout, stderr } = runGit(dir, [...STATUS, ...EVERY_FILE], { env: { LC_ALL: 'C' } });
  if (status !== 0) throw notARepository(dir, stderr);
  const output = stdout.toString();
  const lines = nulSeparated(output).filter((line) => !line.startsWith('#'));
  const isTop = existsSync(join(dir, '.git', 'HEAD'));
  const prefix = lines.length === 0 || isTop ? '' : git(dir, ['rev-parse', '--show-prefix']);
  const edits = new Map<string, Edit>();
  const unhashed = new Map<string, Entry>();

  for (const line of lines) {
    const words = line.split(' ');
    const [kind = '', states = ''] = words;
    const listed = words.slice(WORDS_BEFORE_PATH[kind]).join(' ').slice(prefix.length);
    const path = listed.replace(/\/$/, '');
    if (omit.always(path) || (kind === '?' && omit.untracked(path))) continue;
    if (path.includes('\uFFFD')) throw new Refusal(`The name of ${path} is not valid UTF-8. Rename or ignore it.`);
    if (kind === '?') {
      // Git lists a folder, and not the files in it, only where that is a repository of its own.
      const to = listed === path ? '' : nestedEntry(join(dir, path), omit);
      edits.set(path, { from: edits.get(path)?.from ?? '', to });
      if (listed === path) unhashed.set(path, '');
      continue;
    }
    const from = kind === 'u' ? entryOf(words[4], words[8]) : entryOf(words[3], words[6]);
    const staged = kind === 'u' ? from : entryOf(words[4], words[7]);
    const mode = words[kind === 'u' ? 6 : 5];
    // Codex's sandbox swaps a tracked secret file for an unreadable one, which git then takes for modified.
    const isAsStaged = (): boolean => states[1] === '.' || (omit.untracked(path) && !isReadable(join(dir, path)));
    if (states[1] !== '.' && mode === '000000') edits.set(path, { from, to: '' });
    else if (isAsStaged()) edits.set(path, { from, to: staged });
    else if (mode === GITLINK) edits.set(path, { from, to: nestedEntry(join(dir, path), omit) });
    else {
      edits.set(path, { from, to: '' });
      unhashed.set(path, staged);
    }
  }

  for (const [path, to] of hashFiles(dir, prefix, unhashed)) edits.set(path, { from: edits.get(path)?.from ?? '', to });
  for (const [path, { from, to }] of edits) if (from === to) edits.delete(path);
  return { commit: /^# branch\.oid ([0-9a-f]+)\0/.exec(output)?.[1], edits };
}
