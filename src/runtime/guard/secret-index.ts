import { type Dirent, readdirSync, readFileSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { writeAtomically } from '../../base/atomic-file.ts';
import { attempt } from '../../base/attempt.ts';
import { HARNESS_DIR, LOCAL_DIR } from '../../base/layout.ts';
import { secretMatcher } from '../../base/secret-files.ts';
import { type Project, secretFilesOf } from '../project.ts';

/** Where a checkout's secret files are. It holds names only, and is rebuilt whenever it does not fit. */
interface SecretIndex {
  /** The checkout and the patterns that it was built for. */
  key: string;
  builtAt: number;
  checkedAt: number;
  /** The folders in which a new file is noticed at once. Elsewhere it is found at the next rebuild. */
  watched: string[];
  files: string[];
}

const REBUILD_AFTER_MS = 5 * 60 * 1000;
/** A file system's clock lags the process's by up to one tick. */
const CLOCK_TICK_MS = 20;
const MAX_ENTRIES = 500_000;
const MAX_FILES = 256;
const MAX_WATCHED = 96;
const SHALLOW_WATCHED = 48;
const SKIPPED = new Set([
  ...['.git', HARNESS_DIR, 'node_modules', 'site-packages', '__pycache__', 'Pods'],
  ...['.next', '.nuxt', '.turbo', '.gradle', '.cache', '.dart_tool'],
]);
const MANIFEST = /^(?:package\.json|pyproject\.toml|go\.mod|Cargo\.toml|Gemfile|composer\.json|pom\.xml)$|\.csproj$/;

/** The project's secret files as absolute paths, without a walk of the tree unless `afresh` asks for one. */
export function findSecretFiles(project: Project, afresh: boolean = false): string[] {
  const main = mainCheckout(project.root);
  return [...filesIn(project, project.root, 'own', afresh), ...(main ? filesIn(project, main, 'main', afresh) : [])];
}

/** Secret files are seldom committed, so the scripts of a linked worktree often reach for the main checkout's. */
function mainCheckout(root: string): string | undefined {
  const link = join(root, '.git');
  if (!statSync(link, { throwIfNoEntry: false })?.isFile()) return undefined;
  const main = /^gitdir: (.*)[\\/]\.git[\\/]worktrees[\\/]/.exec(readFileSync(link, 'utf8'))?.[1];
  return main && resolve(root, main);
}

function filesIn(project: Project, checkout: string, name: string, afresh: boolean): string[] {
  const patterns = secretFilesOf(project);
  const key = JSON.stringify([checkout, patterns]);
  const file = join(project.root, LOCAL_DIR, 'cache', `secret-files.${name}.json`);
  const now = Date.now();
  const stored = attempt(() => JSON.parse(readFileSync(file, 'utf8')) as SecretIndex);
  const isFresh = !afresh && stored?.key === key && Math.abs(now - stored.builtAt) < REBUILD_AFTER_MS;
  const index = isFresh ? stored : { key, builtAt: now, checkedAt: 0, watched: [''], files: [] };
  const isChanged = (dir: string): boolean =>
    index.checkedAt === 0 ||
    (attempt(() => statSync(join(checkout, dir)).ctimeMs) ?? 0) > index.checkedAt - CLOCK_TICK_MS;

  const changed = index.watched.filter(isChanged);
  if (changed.length > 0) {
    scan(checkout, index, changed, isChanged, secretMatcher(patterns));
    attempt(() => writeAtomically(file, JSON.stringify({ ...index, checkedAt: now })));
  }
  return index.files.map((path) => join(checkout, path));
}

/** Breadth first, so that the limits cut off the deepest folders, where secret files are rarest. */
function scan(
  checkout: string,
  index: SecretIndex,
  start: string[],
  isChanged: (dir: string) => boolean,
  isSecret: (path: string) => boolean,
): void {
  const queue = new Set(start);
  const files = new Set(index.files);
  const watched = new Set(index.watched);
  let seen = 0;
  for (const dir of queue) {
    const entries: Dirent[] = attempt(() => readdirSync(join(checkout, dir), { withFileTypes: true })) ?? [];
    let isNotable = watched.size < SHALLOW_WATCHED;
    for (const entry of entries) {
      const path = dir + entry.name;
      if (entry.isDirectory()) {
        if (!SKIPPED.has(entry.name) && path !== '.claude/worktrees' && isChanged(path)) queue.add(`${path}/`);
      } else if (isSecret(path)) {
        if (files.size < MAX_FILES) files.add(path);
        isNotable = true;
      } else isNotable ||= MANIFEST.test(entry.name);
    }
    if (isNotable && watched.size < MAX_WATCHED) watched.add(dir);
    seen += entries.length;
    if (seen > MAX_ENTRIES) break;
  }
  Object.assign(index, { files: [...files], watched: [...watched] });
}
