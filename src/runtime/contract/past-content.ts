// A fingerprint says only that content differs. These find the content behind one, to name the files.
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { writeAtomically } from '../../base/atomic-file.ts';
import { tryGit } from '../../base/git.ts';
import { LOCAL_DIR } from '../../base/layout.ts';
import { Refusal } from '../../base/refusal.ts';
import { removeFile } from '../../base/removal.ts';
import { readJson } from '../../base/text-file.ts';
import type { Project } from '../project.ts';
import { differingFiles, type Snapshot, takeSnapshot } from './snapshot.ts';
import type { Edit, WorkingTree } from './working-tree.ts';

const SNAPSHOTS_DIR = `${LOCAL_DIR}/snapshots`;
const KEPT_SNAPSHOTS = 20;
const SEARCHED_COMMITS = 5;

/** Keeps paths and content ids, never content. */
export function rememberSnapshot(root: string, { fingerprint, commit, edits }: Snapshot): void {
  const dir = join(root, SNAPSHOTS_DIR);
  writeAtomically(join(dir, `${fingerprint}.json`), JSON.stringify({ commit, edits: [...edits] }));
  const files = readdirSync(dir).map((name) => {
    const path = join(dir, name);
    return { path, at: statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0 };
  });
  for (const { path } of files.sort((a, b) => b.at - a.at).slice(KEPT_SNAPSHOTS)) removeFile(path);
}

function contentBehind(project: Project, print: string, tip: string | undefined): WorkingTree | undefined {
  const stored = readJson(join(project.root, SNAPSHOTS_DIR, `${print}.json`));
  if (stored) {
    const { commit, edits } = stored as { commit?: string; edits: [string, Edit][] };
    return { commit, edits: new Map(edits) };
  }
  const recent = tip && tryGit(project.root, ['rev-list', `-${SEARCHED_COMMITS}`, tip]);
  const commit = recent?.split('\n').find((candidate) => takeSnapshot(project, candidate).fingerprint === print);
  return commit ? { commit, edits: new Map() } : undefined;
}

/** The files in which a snapshot differs from earlier content; none where that content can no longer be found. */
export function filesChangedSince(project: Project, print: string, now: Snapshot): string[] {
  try {
    const then = contentBehind(project, print, now.commit);
    return then ? differingFiles(project, then, now).map(({ path }) => path) : [];
  } catch (error) {
    if (error instanceof Refusal) return [];
    throw error;
  }
}
