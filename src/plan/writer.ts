import { readdirSync, rmdirSync, writeFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import * as v from 'valibot';
import { TEMPORARY_SUFFIX, writeAtomically } from '../base/atomic-file.ts';
import { HARNESS_DIR } from '../base/layout.ts';
import { messageOf, Refusal } from '../base/refusal.ts';
import { removeFile, removeTree } from '../base/removal.ts';
import { readBytes } from '../base/text-file.ts';
import { exactHash } from '../formats/same-content.ts';
import { EXCLUDE_FILE } from './git-visibility.ts';
import { BACKUPS_DIR } from './leftovers.ts';
import type { Plan } from './plan.ts';
import { locate } from './survey.ts';
import type { ProjectView } from './wanted.ts';

// Beside our folder rather than in it, because a removal takes that folder and a rollback may too.
const JOURNAL_FILE = `${HARNESS_DIR}.undo`;

const journalSchema = v.object({
  pid: v.number(),
  emptyFolders: v.array(v.string()),
  /** `before` is the old content in base64, and `after` a hash of the new. */
  steps: v.array(v.object({ path: v.string(), before: v.optional(v.string()), after: v.optional(v.string()) })),
});
type Journal = v.InferOutput<typeof journalSchema>;

function put(file: string, content: string | Buffer | undefined): void {
  if (content === undefined) removeFile(file);
  else writeAtomically(file, content);
}

/** Deletes the folders above these paths that are left empty. */
function pruneFolders(view: ProjectView, paths: string[], emptyFolders: string[]): void {
  for (const path of paths.filter((path) => path !== EXCLUDE_FILE)) {
    for (let dir = posix.dirname(path); dir !== '.' && !emptyFolders.includes(dir); dir = posix.dirname(dir)) {
      if (!view.exists(dir)) continue;
      if (view.realPath(dir) !== dir || readdirSync(join(view.root, dir)).length > 0) break;
      rmdirSync(join(view.root, dir));
    }
  }
}

/** Puts back each file that still holds what the run wrote. One that was changed since is the user's, and stays. */
function undo(view: ProjectView, { pid, steps, emptyFolders }: Journal): void {
  for (const { path, before, after } of steps.toReversed()) {
    const file = locate(view, path);
    const temporary = `${file}.${pid}${TEMPORARY_SUFFIX}`;
    if (readBytes(temporary)) removeFile(temporary);
    const now = readBytes(file);
    if ((now && exactHash(now)) === after) put(file, before === undefined ? undefined : Buffer.from(before, 'base64'));
  }
  pruneFolders(
    view,
    steps.map(({ path }) => path),
    emptyFolders,
  );
  removeFile(join(view.root, JOURNAL_FILE));
}

/** Rolls back a run that was killed. The caller holds the project's mutex. */
export function recover(view: ProjectView): boolean {
  const text = view.read(JOURNAL_FILE);
  if (text === undefined) return false;
  const journal = v.safeParse(v.pipe(v.string(), v.parseJson(), journalSchema), text);
  // The journal is complete before the first change, so one that is cut off has nothing to undo.
  if (journal.success) undo(view, journal.output);
  else removeFile(join(view.root, JOURNAL_FILE));
  return true;
}

/**
 * The only code that changes a project. It applies all of the plan or none, then deletes the paths in `sweep`.
 * Returns the folder of the backups that it made.
 */
export async function applyPlan(view: ProjectView, plan: Plan, sweep: string[] = []): Promise<string | undefined> {
  if (plan.changes.length === 0 && sweep.length === 0) return undefined;
  const backupDir = `${BACKUPS_DIR}/${new Date().toISOString().replace(/[:.]/g, '-')}`;
  const replaced = plan.changes.filter(({ backup }) => backup).map(({ path }) => path);
  const backups = replaced.length > 0 ? await import('./backups.ts') : undefined;
  const steps = plan.changes.map((change) => ({ ...change, file: locate(view, change.path) }));
  const journal: Journal = {
    pid: process.pid,
    emptyFolders: plan.emptyFolders,
    steps: steps.map(({ path, before, after }) => ({
      path,
      before: before?.toString('base64'),
      after: after === undefined ? undefined : exactHash(after),
    })),
  };

  const journalFile = join(view.root, JOURNAL_FILE);
  let current = JOURNAL_FILE;
  try {
    writeFileSync(journalFile, JSON.stringify(journal), { mode: 0o600, flag: 'wx' });
    current = backupDir;
    backups?.backUp(view, backupDir, replaced);
    for (const { path, file, after } of steps) {
      current = path;
      put(file, after);
    }
  } catch (error) {
    if (current === JOURNAL_FILE) removeFile(journalFile);
    else undo(view, journal);
    backups?.discardBackup(view, backupDir);
    pruneFolders(view, [backupDir], plan.emptyFolders);
    throw new Refusal(
      `Could not write ${current} (${messageOf(error)}). Nothing was changed. Clear the cause and run again.`,
    );
  }
  removeFile(journalFile);

  const holdsBackup = (path: string): boolean => backups !== undefined && backupDir.startsWith(`${path}/`);
  // Not through `locate`: of a link among these, only the link goes.
  for (const path of sweep) if (!holdsBackup(path)) removeTree(join(view.root, path));
  const deleted = steps.filter(({ after }) => after === undefined).map(({ path }) => path);
  pruneFolders(view, [...deleted, ...sweep], plan.emptyFolders);
  return backups && backupDir;
}
