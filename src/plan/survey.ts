import { statSync } from 'node:fs';
import { join, posix } from 'node:path';
import { CONFIG_FILE, LOCK_FILE } from '../base/layout.ts';
import { Refusal } from '../base/refusal.ts';
import { readBytes } from '../base/text-file.ts';
import { checkoutOf, EXCLUDE_FILE, ignoreRules, reopenedFolders } from './git-visibility.ts';
import { LOCAL_LOCK_FILE, readLock } from './lock.ts';
import { keepPersonal } from './personal.ts';
import type { Finding, Survey } from './plan.ts';
import { writablePath } from './view.ts';
import type { ProjectView, Wanted } from './wanted.ts';

/** The file on disk that a planned path stands for. */
export function locate(view: ProjectView, path: string): string {
  const excludeFile = path === EXCLUDE_FILE ? checkoutOf(view.root)?.excludeFile : undefined;
  return excludeFile ?? join(view.root, path === EXCLUDE_FILE ? path : writablePath(view, path));
}

/** Where links make two paths one file, the first is kept. */
function byRealPath<Value>(view: ProjectView, pairs: [string, Value][]): Map<string, Value> {
  const result = new Map<string, Value>();
  for (const [path, value] of pairs) {
    const real = writablePath(view, path);
    if (!result.has(real)) result.set(real, value);
  }
  return result;
}

/** The folders that exist, hold nothing, and are about to get one of these files. */
function emptyFoldersAbove(view: ProjectView, paths: string[]): string[] {
  const nearest = (dir: string): string => (dir === '.' || view.exists(dir) ? dir : nearest(posix.dirname(dir)));
  const folders = new Set([...new Set(paths.map((path) => posix.dirname(path)))].map(nearest));
  const file = [...folders].find((dir) => !statSync(join(view.root, dir)).isDirectory());
  if (file) throw new Refusal(`${file} is a file, and the harness needs a folder there. Rename it.`);
  return [...folders].filter((dir) => dir !== '.' && view.list(dir).length === 0);
}

/** The wanted files that git keeps from other clones. A re-run that finds all in place is spared the git call. */
function ignoredFiles(view: ProjectView, { wanted, records, disk, localLock }: Survey): Map<string, string> {
  const paths = wanted.filter((file) => !(file.kind === 'seed' && file.personal)).map(({ path }) => path);
  if (!localLock && paths.every((path) => records.has(path) && disk.get(path))) return new Map();
  // A personal install's own exclusions go in the run that turns it into a shared one.
  const isGoing = (source: string): boolean => records.has(EXCLUDE_FILE) && source.endsWith('info/exclude');
  const rules = [...ignoreRules(view.root, paths)].filter(([, { source, negated }]) => !negated && !isGoing(source));
  const ignored = new Map(rules.map(([path, { source }]) => [path, source]));
  const reopened = wanted.filter(({ path }) => !ignored.has(path)).flatMap(reopenedFolders);
  return new Map([...ignored].filter(([path]) => !reopened.some((dir) => path.startsWith(dir))));
}

/** Reads all that planning needs. */
export function surveyProject(view: ProjectView, files: Wanted[], local: boolean): Survey & { leftOut: Finding[] } {
  const lock = readLock(view.root);
  const localLock = readLock(view.root, LOCAL_LOCK_FILE);
  const listed = files.map((file): [string, Wanted] => [file.path, file]);
  const wanted = [...byRealPath(view, listed)].map(([path, file]) => ({ ...file, path }));
  const { [EXCLUDE_FILE]: exclude, [CONFIG_FILE]: config, ...recorded } = { ...localLock?.files, ...lock?.files };
  const records = byRealPath(view, Object.entries(recorded));
  const disk = new Map<string, Buffer | undefined>();
  for (const path of [...wanted.map((file) => file.path), ...records.keys()]) {
    if (!disk.has(path)) disk.set(path, readBytes(join(view.root, path)));
  }
  for (const path of [CONFIG_FILE, LOCK_FILE, LOCAL_LOCK_FILE, ...(local || exclude ? [EXCLUDE_FILE] : [])]) {
    disk.set(path, readBytes(locate(view, path)));
  }
  if (config) records.set(CONFIG_FILE, config);
  if (exclude) records.set(EXCLUDE_FILE, exclude);

  const absent = [...wanted.map(({ path }) => path), LOCK_FILE].filter((path) => !disk.get(path) && !records.has(path));
  const emptyFolders = [...new Set([...(lock?.emptyFolders ?? []), ...emptyFoldersAbove(view, absent)])].sort();
  const survey = { wanted, lock, localLock, records, disk, emptyFolders };
  if (local) return { ...survey, ...keepPersonal(view, survey) };
  const ignored = ignoredFiles(view, survey);
  // Only this clone's own record shows that an ignored file was ever here to be deleted.
  for (const path of ignored.keys()) if (!disk.get(path) && !localLock?.files[path]) records.delete(path);
  return { ...survey, ignored, leftOut: [] };
}
