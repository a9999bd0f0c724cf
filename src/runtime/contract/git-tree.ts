// Git's own ids for content that is not committed, computed without writing under .git.
import { join } from 'node:path';
import { git, nulSeparated, runGit } from '../../base/git.ts';
import { Refusal } from '../../base/refusal.ts';
import { makeScratch, removeScratch } from '../process/scratch.ts';

/** A tree entry as `mode id`, or an empty string for a file that does not exist. */
export type Entry = string;

export const GITLINK = '160000';
const SHA1_LENGTH = 40;
/** Windows caps a command line at 32,767 characters, and a path is passed twice. */
const BATCH_CHARACTERS = process.platform === 'win32' ? 12_000 : 60_000;
/** Keeps a scratch index to itself: no shared index under .git, no hook and no file monitor. */
export const PRIVATE_INDEX: readonly string[] = [
  'core.splitIndex=false',
  'core.fsmonitor=false',
  'core.hooksPath=none',
  'index.sparse=false',
].flatMap((setting) => ['-c', setting]);

export function entryOf(mode = '', id = ''): Entry {
  return /^0*$/.test(id) ? '' : `${mode} ${id}`;
}

/** Paths go to git as arguments: in Codex's sandbox a child never sees the end of piped input. */
export function batches(paths: Iterable<string>): string[][] {
  const all: string[][] = [];
  let room = 0;
  for (const path of paths) {
    if (room <= 0) {
      all.push([]);
      room = BATCH_CHARACTERS;
    }
    all.at(-1)?.push(path);
    room -= path.length + 100;
  }
  return all;
}

/**
 * The entries that `git add` would make of these files, each given with its entry in the index. A scratch index lets
 * git apply its own rules for line endings, filters, links and modes, some of which depend on that entry.
 */
export function hashFiles(dir: string, prefix: string, files: Map<string, Entry>): Map<string, Entry> {
  const entries = new Map<string, Entry>();
  if (files.size === 0) return entries;
  const scratch = makeScratch();
  try {
    for (const [index, paths] of batches(files.keys()).entries()) {
      const env = { GIT_INDEX_FILE: join(scratch, `index-${index}`) };
      const known = paths.flatMap((path) => {
        const entry = files.get(path);
        return entry ? ['--cacheinfo', `${entry.replace(' ', ',')},${prefix}${path}`] : [];
      });
      const update = ['update-index', '--add', '--remove', '--replace', '--info-only', ...known, '--', ...paths];
      const { status, stderr } = runGit(dir, [...PRIVATE_INDEX, ...update], { env });
      if (status !== 0) throw new Refusal(`git cannot read a changed file. Make it readable or ignore it.\n${stderr}`);
      for (const line of nulSeparated(git(dir, [...PRIVATE_INDEX, 'ls-files', '--stage', '-z'], { env }))) {
        const [mode, id] = line.split(' ', 2);
        entries.set(line.slice(line.indexOf('\t') + 1), entryOf(mode, id));
      }
    }
  } finally {
    removeScratch(scratch);
  }
  return entries;
}

// Inside a tree, names have one character for each byte and a folder's name ends in a slash: then they sort as in git.
const asBytes = (path: string): string => Buffer.from(path).toString('latin1');
const parentOf = (path: string): string => path.slice(0, path.lastIndexOf('/', path.length - 2) + 1);

function hashTree(folder: string, entries: Map<string, Entry>, idLength: number): string {
  const body = [...entries.keys()].sort().map((path) => {
    const [mode = '', id = ''] = (entries.get(path) as Entry).split(' ');
    const name = path.slice(folder.length).replace(/\/$/, '');
    return `${mode.replace(/^0/, '')} ${name}\0${Buffer.from(id, 'hex').toString('latin1')}`;
  });
  const text = body.join('');
  const hash = process.getBuiltinModule('node:crypto').createHash(idLength > SHA1_LENGTH ? 'sha256' : 'sha1');
  return hash.update(`tree ${text.length}\0${text}`, 'latin1').digest('hex');
}

/**
 * The id of the tree that `dir` has in a commit, after these changes; undefined where it would be empty. Only folders
 * that hold a change are listed and hashed, so the cost does not grow with the project.
 */
export function treeId(dir: string, commit: string | undefined, changes: Map<string, Entry>): string | undefined {
  const folders = new Set(['']);
  for (const path of changes.keys()) for (let up = parentOf(path); !folders.has(up); up = parentOf(up)) folders.add(up);
  const trees = new Map([...folders].map((folder) => [asBytes(folder), new Map<string, Entry>()]));
  let idLength = commit?.length ?? 0;
  const put = (path: string, entry: Entry): void => {
    const tree = trees.get(parentOf(path));
    if (entry) tree?.set(path, entry);
    else tree?.delete(path);
    if (entry) idLength ||= entry.length - entry.indexOf(' ') - 1;
  };

  for (const batch of commit ? batches(folders) : []) {
    const list = ['ls-tree', '-z', commit as string, '--', ...batch.map((folder) => `./${folder}`)];
    const { status, stdout, stderr } = runGit(dir, list);
    if (status !== 0) throw new Refusal(`git ls-tree failed: ${stderr.trim()}`);
    for (const line of nulSeparated(stdout.toString('latin1'))) {
      const [mode, type, id] = line.split(/[ \t]/, 3);
      put(line.slice(line.indexOf('\t') + 1) + (type === 'tree' ? '/' : ''), entryOf(mode, id));
    }
  }
  for (const [path, entry] of changes) put(asBytes(path), entry);

  let id: string | undefined;
  for (const [folder, entries] of [...trees].sort(([a], [b]) => b.length - a.length)) {
    id = entries.size > 0 ? hashTree(folder, entries, idLength) : undefined;
    if (folder) put(folder, entryOf('040000', id));
  }
  return id;
}
