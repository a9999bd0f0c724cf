import type { Change, Finding, Plan } from '../plan/plan.ts';
import { colors } from './colors.ts';

type Action = 'create' | 'update' | 'delete';
type Conflict = Finding & { kind: 'conflict' };

/** What a run did or would do. `--json` prints it as it is. */
export interface Report {
  ok: boolean;
  written: boolean;
  changes: { path: string; action: Action; diff?: string }[];
  conflicts: Pick<Conflict, 'path' | 'clashes'>[];
  deleted: Pick<Finding, 'path' | 'message'>[];
  kept: Pick<Finding, 'path' | 'message'>[];
  notices: string[];
  userSteps: string[];
  backup: string | null;
}

function actionOf({ before, after }: Change): Action {
  return after === undefined ? 'delete' : before ? 'update' : 'create';
}

/** The report of a plan that has not been applied. */
export function reportOf({ changes, findings }: Plan, notices: string[] = [], userSteps: string[] = []): Report {
  const ofKind = (kind: Finding['kind']): Report['kept'] =>
    findings.filter((finding) => finding.kind === kind).map(({ path, message }) => ({ path, message }));
  const conflicts = findings.flatMap((found) =>
    found.kind === 'conflict' ? [{ path: found.path, clashes: found.clashes }] : [],
  );
  return {
    ok: conflicts.length === 0,
    written: false,
    changes: changes.map((change) => ({ path: change.path, action: actionOf(change) })),
    conflicts,
    deleted: ofKind('deleted'),
    kept: ofKind('kept'),
    notices: [...ofKind('note').map(({ path, message }) => `${path}: ${message}.`), ...notices],
    userSteps,
    backup: null,
  };
}

/** The report of a plan with the diff of each change. */
export async function withDiffs(report: Report, { changes }: Plan): Promise<Report> {
  const { unifiedDiff } = await import('./diffs.ts');
  return {
    ...report,
    changes: changes.map((change) => ({ path: change.path, action: actionOf(change), diff: unifiedDiff(change) })),
  };
}

const asArgument = (path: string): string => (/^[\w./-]+$/.test(path) ? path : `"${path}"`);

export function section(title: string, lines: string[]): string[] {
  return lines.length > 0 ? ['', colors.bold(title), ...lines.map((line) => line.replace(/^/gm, '  '))] : [];
}

const PAINTS = { create: colors.green, update: colors.yellow, delete: colors.red };
const MAX_SINGLE_FILES = 3;
const MAX_PARTS = 5;

function changeLine({ path, action }: Report['changes'][number]): string {
  return `${PAINTS[action](action)}  ${path}`;
}

/** The changes in brief: a folder that gains or loses many files gets one line, and each updated file its own. */
export function changeLines({ changes }: Report): string[] {
  const groups = new Map<string, Report['changes']>();
  for (const change of changes.toSorted((a, b) => (a.path < b.path ? -1 : 1))) {
    const key = `${change.action} ${change.action === 'update' ? '' : change.path.split('/')[0]}`;
    groups.set(key, [...(groups.get(key) ?? []), change]);
  }
  return [...groups.values()].flatMap((group) => {
    const { path, action } = group[0] as Report['changes'][number];
    if (action === 'update' || group.length <= MAX_SINGLE_FILES) return group.map(changeLine);
    const parts = new Set(group.map((change) => /\/([^/]*\/?)/.exec(change.path)?.[1]));
    const inside = parts.size <= MAX_PARTS ? colors.dim(` (${[...parts].join(', ')})`) : '';
    return changeLine({ path: `${group.length} files in ${path.replace(/\/.*/, '/')}`, action }) + inside;
  });
}

export function clashLines({ clashes }: Report['conflicts'][number]): string[] {
  const side = (text: string, sign: string, paint: (line: string) => string): string[] =>
    text
      ? text
          .replace(/\n$/, '')
          .split('\n')
          .map((line) => paint(`  ${sign} ${line}`))
      : [colors.dim('  (deleted)')];
  return clashes.flatMap((clash) => [
    `Yours, at line ${clash.line}:`,
    ...side(clash.yours, '<', colors.red),
    'New:',
    ...side(clash.new, '>', colors.green),
  ]);
}

/** All that the user should know besides the list of changes. */
export function findingLines(report: Report): string[] {
  const described = (findings: Report['kept']): string[] => findings.map(({ path, message }) => `${path}: ${message}`);
  return [
    ...section('Kept', described(report.kept)),
    ...section('Still deleted (--restore <file> brings one back)', described(report.deleted)),
    ...section('Notes', report.notices),
    ...section('Left for you to do', report.userSteps),
    ...report.conflicts.flatMap((conflict) =>
      section(`Conflict in ${conflict.path}`, [
        ...clashLines(conflict),
        'Your lines are as you left them. Edit them to match, or run again with one of:',
        `  --keep-mine ${asArgument(conflict.path)}`,
        `  --take-new ${asArgument(conflict.path)}`,
      ]),
    ),
    ...(report.backup ? ['', `What was replaced is backed up in ${report.backup}`] : []),
  ];
}

export function countOf({ length }: unknown[], noun: string): string {
  return `${length} ${noun}${length === 1 ? '' : 's'}`;
}

/** Prints a report for a person: `opening`, the changes with any diffs, the findings, then `closing`. */
export async function printReport(report: Report, opening: string[], closing: string[]): Promise<void> {
  const diffs = report.changes.flatMap(({ diff }) => diff ?? []);
  const diffLines = diffs.length > 0 ? (await import('./diffs.ts')).coloured : () => [];
  const lines = [
    ...opening,
    ...(report.written
      ? section('Changes', changeLines(report))
      : section('A run would make these changes', report.changes.map(changeLine))),
    ...diffs.flatMap((diff) => ['', ...diffLines(diff)]),
    ...findingLines(report),
    '',
    ...closing,
  ];
  console.log(lines.join('\n').trim());
}

export function printJsonReport(value: object): void {
  console.log(JSON.stringify(value, null, 2));
}
