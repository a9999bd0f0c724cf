import { git, nulSeparated, tryGit } from '../../base/git.ts';
import type { Project } from '../project.ts';
import { findTrunk, type Trunk } from './branches.ts';
import { mayBeMerging } from './git-files.ts';
import { type Handoff, oldestOf } from './handoff.ts';
import { ownHandoffs } from './ownership.ts';
import { pulledCommits } from './pulled-commits.ts';
import type { ChangedFile } from './scope.ts';
import { changedFile, editsBetween, emptyTree, type Snapshot, takeSnapshot } from './snapshot.ts';
import type { Edit } from './working-tree.ts';

/** The working tree plus the commits not yet shipped. */
export interface Change {
  /** A commit or the empty tree, to compare the files with. */
  base: string;
  /** False where `base` is only the best guess, so that the change may be larger than it looks. */
  baseKnown: boolean;
  files: ChangedFile[];
  edits: Map<string, Edit>;
}

interface Base {
  commit: string | undefined;
  isKnown: boolean;
  /** Where commits of others lie between the base and the tip: the files that this change's own commits touch. */
  ownFiles?: Set<string>;
}

function mergeBase(root: string, one: string | undefined, other: string | undefined): string | undefined {
  return one && other && tryGit(root, ['merge-base', one, other]);
}

/** The files that the commits in this range touch, less the commits that came in by a pull. */
function ownFilesIn(root: string, range: string[], owners: string[]): Set<string> {
  const log = ['log', '-z', '-c', '--name-only', '--no-renames', '--root', '--no-show-signature', '--relative'];
  const commits: { id: string; committer: string; files: string[] }[] = [];
  for (const item of nulSeparated(git(root, [...log, '--format=/%H %ce', ...range, '--']))) {
    const [, id, committer = ''] = /^\/(\w+) (.*)/.exec(item) ?? [];
    if (id) commits.push({ id, committer, files: [] });
    else commits.at(-1)?.files.push(item.replace(/^\n/, ''));
  }
  const pulled = pulledCommits(root, new Map(commits.map(({ id, committer }) => [id, committer])), owners);
  return new Set(commits.flatMap(({ id, files }) => (pulled.has(id) ? [] : files)));
}

function baseSince(root: string, tip: string, opening: string, trunk: Trunk, owners: string[]): Base {
  const before = opening ? [opening] : [];
  const ownLine = git(root, ['rev-list', '--first-parent', tip, '--not', ...before]).split('\n');
  // The local default branch is others' work where it was merged in, and this change's where it was branched from.
  const merged = mergeBase(root, tip, trunk.local);
  const forks = [merged && !ownLine.includes(merged) ? merged : undefined, mergeBase(root, tip, trunk.upstream)];
  const shipped = forks.filter((fork) => fork !== undefined);
  const later = shipped.find((fork) => fork !== opening && (!opening || mergeBase(root, opening, fork) === opening));
  const ownFiles = ownFilesIn(root, [tip, '--not', ...before, ...shipped], owners);
  return { commit: later ?? (opening || undefined), isKnown: true, ownFiles };
}

function findBase(project: Project, tip: string | undefined, handoff: Handoff | undefined): Base {
  const { root } = project;
  const opening = handoff?.origin?.commit;
  if (!tip || tip === opening) return { commit: tip, isKnown: true };
  const trunk = findTrunk(project);
  // A shallow clone lacks the opening commit, and so does any clone once that commit has been rebased away.
  if (handoff && opening !== undefined && (opening === '' || tryGit(root, ['cat-file', '-t', opening]))) {
    return baseSince(root, tip, opening, trunk, handoff.owners);
  }
  const shipped = mergeBase(root, tip, trunk.upstream);
  return { commit: shipped ?? mergeBase(root, tip, trunk.local) ?? tip, isKnown: shipped !== undefined && !handoff };
}

/** The uncommitted edits that a merge of others' commits has made, while it waits for its own commit. */
function mergingIn(project: Project, { commit: tip, edits }: Snapshot, owners: string[]): Set<string> {
  const { root } = project;
  const theirs = edits.size > 0 && mayBeMerging(root) && tryGit(root, ['rev-parse', '-q', '--verify', 'MERGE_HEAD']);
  if (!theirs || !tip) return new Set();
  const { local, upstream } = findTrunk(project);
  const ownFiles = ownFilesIn(root, [theirs, '--not', tip, ...[local, upstream].flatMap((ref) => ref ?? [])], owners);
  const isTheirs = ([path, { to }]: [string, Edit]): boolean => !ownFiles.has(path) && edits.get(path)?.to === to;
  const fork = { commit: mergeBase(root, tip, theirs), edits: new Map() };
  return new Set(
    [...editsBetween(root, fork, { commit: theirs, edits: new Map() })].filter(isTheirs).map(([path]) => path),
  );
}

/** What has changed since the oldest of these handoffs opened or, with none, since the default branch's upstream. */
export function changeOf(
  project: Project,
  snapshot: Snapshot = takeSnapshot(project),
  handoffs: Handoff[] = ownHandoffs(project.root),
): Change {
  const oldest = oldestOf(handoffs);
  const { commit, isKnown, ownFiles } = findBase(project, snapshot.commit, oldest);
  const merged = mergingIn(project, snapshot, oldest?.owners ?? []);
  const net = [...editsBetween(project.root, { commit, edits: new Map() }, snapshot)];
  const own = net.filter(
    ([path]) => !merged.has(path) && (!ownFiles || ownFiles.has(path) || snapshot.edits.has(path)),
  );
  return {
    base: commit ?? emptyTree(project.root),
    baseKnown: isKnown,
    files: own.map(changedFile),
    edits: new Map(own),
  };
}
