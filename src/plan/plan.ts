import { CONFIG_FILE, LOCK_FILE } from '../base/layout.ts';
import { Refusal } from '../base/refusal.ts';
import { printJson } from '../formats/json-print.ts';
import { sameJson } from '../formats/json-value.ts';
import { TextFault } from '../formats/lines.ts';
import { contentHash } from '../formats/same-content.ts';
import { planBlock } from './blocks.ts';
import { planEntries } from './entries.ts';
import { LOCAL_LOCK_FILE, LOCK_VERSION, type Lock, type LockRecord } from './lock.ts';
import type { Choice, FileCase, Outcome, Remark } from './outcome.ts';
import { planToml } from './toml-tables.ts';
import type { Wanted } from './wanted.ts';
import { planGenerated, planManaged, planSeed } from './whole-files.ts';

/** Without `before` the file is created, and without `after` it is deleted. */
export interface Change {
  path: string;
  before?: Buffer;
  after?: string;
  backup?: boolean;
  /** Git ignores the new file, so a fresh clone is up to date without it. */
  personal?: boolean;
  /** Of no interest in a diff. */
  generated?: boolean;
}

export type Finding = Remark & { path: string };

export interface Plan {
  changes: Change[];
  findings: Finding[];
  /** Folders that stay even when a deletion empties them. */
  emptyFolders: string[];
}

/** All that planning knows of a project. Every path is a real one, so no two name the same file. */
export interface Survey {
  wanted: Wanted[];
  lock: Lock | undefined;
  localLock?: Lock;
  /** Wanted paths that git ignores in a shared install, each with the file that says so. */
  ignored?: Map<string, string>;
  records: Map<string, LockRecord>;
  /** The bytes at each wanted or recorded path, the config's and the lock's included. */
  disk: Map<string, Buffer | undefined>;
  emptyFolders: string[];
}

/** Runs an edit, and turns a fault in the text into a refusal that names the file and the line. */
export function inFile<Result>(path: string, edit: () => Result): Result {
  try {
    return edit();
  } catch (error) {
    throw error instanceof TextFault ? new Refusal(`${path}:${error.line}: ${error.message}`) : error;
  }
}

const PLANNERS: { [Kind in Wanted['kind']]: (file: FileCase<Kind>) => Outcome } = {
  seed: planSeed,
  managed: planManaged,
  generated: planGenerated,
  block: planBlock,
  toml: planToml,
  entries: planEntries,
};

function planFile(file: FileCase): Outcome {
  const { wanted, record } = file;
  if (wanted && record && wanted.kind !== record.kind) {
    const old = planFile({ ...file, wanted: undefined });
    const bytes = old.after === undefined ? file.bytes : old.after === null ? undefined : Buffer.from(old.after);
    const next = planFile({ ...file, record: undefined, bytes });
    return { ...next, after: next.after === undefined ? old.after : next.after };
  }
  const planner = PLANNERS[(wanted ?? record)?.kind as Wanted['kind']] as (file: FileCase) => Outcome;
  return inFile(file.path, () => planner(file));
}

function planFiles(
  { wanted, records, disk, emptyFolders, ignored }: Survey,
  choose: (path: string) => Choice,
): Plan & { files: Lock['files'] } {
  const plan = { changes: [] as Change[], findings: [] as Finding[], emptyFolders, files: {} as Lock['files'] };
  const wantedAt = new Map(wanted.map((file) => [file.path, file]));
  for (const path of new Set([...wantedAt.keys(), ...records.keys()])) {
    const file = {
      path,
      wanted: wantedAt.get(path),
      record: records.get(path),
      bytes: disk.get(path),
      choice: choose(path),
    };
    const { after, record, remarks = [], backup } = planFile(file);
    if (record) plan.files[path] = record;
    plan.findings.push(...remarks.map((remark) => ({ path, ...remark })));
    if (after === undefined || (after === null ? !file.bytes : file.bytes?.equals(Buffer.from(after)))) continue;
    plan.changes.push({
      path,
      before: file.bytes,
      after: after ?? undefined,
      backup: file.bytes && (backup || file.choice.force),
      personal: !file.bytes && (ignored?.has(path) || (file.wanted?.kind === 'seed' && file.wanted.personal)),
      generated: (file.wanted ?? file.record)?.kind === 'generated',
    });
  }
  return plan;
}

/** The config is the user's, but removal takes it while it holds nothing except what the installer wrote. */
function planConfig(before: Buffer | undefined, last: LockRecord | undefined, text: string): LockRecord | undefined {
  const isUnedited = !before || (last?.kind === 'seed' && last.hash === contentHash(CONFIG_FILE, before.toString()));
  return isUnedited ? { kind: 'seed', hash: contentHash(CONFIG_FILE, text) } : last;
}

function lockOf(records: [string, LockRecord][], emptyFolders: string[] = []): Lock {
  return {
    version: LOCK_VERSION,
    installer: PACKAGE_VERSION,
    emptyFolders: emptyFolders.length > 0 ? emptyFolders : undefined,
    files: Object.fromEntries(records.sort(([a], [b]) => (a < b ? -1 : 1))),
  };
}

/** What it takes to leave these two locks. Undefined stands for no file. */
function lockChanges({ disk, lock, localLock }: Survey, shared?: Lock, local?: Lock): Change[] {
  const change = (path: string, last?: Lock, next?: Lock): Change[] => {
    const before = disk.get(path);
    const after = next && printJson(next);
    if (after === before?.toString() || (after && last && sameJson(JSON.parse(after), last))) return [];
    return [{ path, before, after, generated: true, personal: path === LOCAL_LOCK_FILE }];
  };
  return [...change(LOCAL_LOCK_FILE, localLock, local), ...change(LOCK_FILE, lock, shared)];
}

/** An install or an upgrade. The lock changes last, once all that it describes is in place. */
export function planUpgrade(survey: Survey, configText: string, choose: (path: string) => Choice): Plan {
  const records = new Map([...survey.records].filter(([path]) => path !== CONFIG_FILE));
  const { files, ...plan } = planFiles({ ...survey, records }, choose);

  const config = survey.disk.get(CONFIG_FILE);
  const configRecord = planConfig(config, survey.records.get(CONFIG_FILE), configText);
  if (configRecord) files[CONFIG_FILE] = configRecord;
  if (config?.toString() !== configText) plan.changes.push({ path: CONFIG_FILE, before: config, after: configText });

  const shared = Object.entries(files).filter(([path]) => !survey.ignored?.has(path));
  const local = Object.entries(files).filter(([path]) => survey.ignored?.has(path));
  plan.changes.push(
    ...lockChanges(survey, lockOf(shared, plan.emptyFolders), local.length > 0 ? lockOf(local) : undefined),
  );
  return plan;
}

/** The same plan with nothing wanted. */
export function planRemoval(survey: Survey): Plan {
  const { changes, findings, emptyFolders } = planFiles({ ...survey, wanted: [] }, () => ({}));
  return { changes: [...changes, ...lockChanges(survey)], findings, emptyFolders };
}
