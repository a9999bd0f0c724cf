// Evidence as the list items that people read in an entry, and back.
import { agentName } from './agents.ts';
import { EVIDENCE_HEADING } from './handoff.ts';
import { linesStarting } from './log.ts';
import { appendItem, itemSpans, removeItems } from './log-edits.ts';
import { bullet, code, type Item, indented, itemsOf, leadingCode, oneLine, ticksAround } from './markdown.ts';
import type { ChangedFile } from './scope.ts';
import type { Finding, Verdict } from './verdict.ts';

export interface Check {
  command: string;
  /** `passed`, or how it failed. */
  outcome: string;
  /** The end of a failure's output. */
  output: string;
}

interface Stamp {
  fingerprint: string;
  by: string;
  at: string;
}

export interface Verification extends Stamp {
  kind: 'verify';
  passed: boolean;
  /** The first command that failed. */
  failed?: string;
  /** Files that were out of scope, kept for clones that lack the history to tell. */
  strays: ChangedFile[];
}

export interface Review extends Stamp, Verdict {
  kind: 'review';
  /** The client whose agent ran the recording command. */
  recordedBy: string;
}

export type Evidence = Verification | Review;

const HEADLINE =
  /^(?:verify: (passed|failed)|review: (approve|request-changes)), content `([0-9a-f]+)`, by ([^,]+),(?: recorded by ([^,]+),)? (\S+)$/;
const FINDING = /^(critical|major|minor): (.*)$/s;
const STRAY = /^out of scope, (added|modified|deleted): (.*)$/s;
const FAILED_CHECK = /^(?!passed|out of scope)[^:]+: (`.*)$/s;
const KEPT_VERIFICATIONS = 5;

function checkLines({ command, outcome, output }: Check): string[] {
  const fence = ticksAround(output, 3);
  return [
    bullet(`${outcome}: ${code(command)}`, 1),
    ...(output ? [indented(`${fence}text\n${output}\n${fence}`, 2)] : []),
  ];
}

function renderEvidence(record: Evidence, checks: Check[]): string {
  const stamp = `content ${code(record.fingerprint)}, by ${record.by}`;
  if (record.kind === 'verify') {
    return [
      bullet(`verify: ${record.passed ? 'passed' : 'failed'}, ${stamp}, ${record.at}`),
      ...checks.flatMap(checkLines),
      ...record.strays.map(({ path, status }) => bullet(`out of scope, ${status}: ${code(path)}`, 1)),
    ].join('\n');
  }
  return [
    bullet(`review: ${record.verdict}, ${stamp}, recorded by ${record.recordedBy}, ${record.at}`),
    ...record.findings.map(({ severity, file, line, summary }) =>
      bullet(`${severity}: ${code(`${file}:${line}`)} ${oneLine(summary)}`, 1),
    ),
  ].join('\n');
}

function parseFinding(child: string): Finding[] {
  const [, severity, text = ''] = FINDING.exec(child) ?? [];
  if (!severity) return [];
  const place = leadingCode(text);
  const [, file = '', line = 0] = /^(.*):(\d+)$/s.exec(place?.content ?? '') ?? [];
  return [{ severity: severity as Finding['severity'], file, line: Number(line), summary: place?.rest ?? text }];
}

function parseStray(child: string): ChangedFile[] {
  const [, status, text = ''] = STRAY.exec(child) ?? [];
  return status ? [{ path: leadingCode(text)?.content ?? text, status: status as ChangedFile['status'] }] : [];
}

function parseItem({ text, children }: Item): Evidence[] {
  const [, result, verdict, fingerprint, by = '', recordedBy = '', at = ''] = HEADLINE.exec(text) ?? [];
  if (!fingerprint) return [];
  const stamp = { fingerprint, by: agentName(by), at };
  if (result) {
    const failure = children.map((child) => FAILED_CHECK.exec(child)?.[1]).find(Boolean);
    const failed = failure && leadingCode(failure)?.content;
    return [{ kind: 'verify', passed: result === 'passed', failed, ...stamp, strays: children.flatMap(parseStray) }];
  }
  const findings = children.flatMap(parseFinding);
  return [{ kind: 'review', verdict: verdict as Verdict['verdict'], ...stamp, recordedBy, findings }];
}

/** There can be several where someone settled a merge conflict by keeping both sides. */
function evidenceSections(entry: Buffer): [start: number, end: number][] {
  return linesStarting(entry, EVIDENCE_HEADING).map((start) => [
    start,
    entry.indexOf('\n### ', start) + 1 || entry.length,
  ]);
}

/** The evidence in an entry, in the order written. */
export function parseEvidence(entry: Buffer): Evidence[] {
  return evidenceSections(entry).flatMap((section) => itemsOf(entry.toString('utf8', ...section)).flatMap(parseItem));
}

/** Whether someone has written a line of their own below a verify run. */
function isAnnotated(item: string): boolean {
  const children = item.replace(/^ +(`{3,})text\r?\n[\s\S]*?^ +\1\r?\n/gm, '');
  return itemsOf(children).some((run) => run.children.some((child) => !/^[a-z\d, ]+: `.*`$/.test(child)));
}

/** Adds a record. A verify run replaces earlier failures and earlier runs on its content, so the entry stays short. */
export function withEvidence(entry: Buffer, record: Evidence, checks: Check[]): Buffer {
  const spans =
    record.kind === 'verify' ? evidenceSections(entry).flatMap((section) => itemSpans(entry, ...section)) : [];
  const runs = spans.flatMap((span) => {
    const item = entry.toString('utf8', span.start, span.end);
    const [run] = itemsOf(item).flatMap(parseItem);
    if (run?.kind !== 'verify' || isAnnotated(item)) return [];
    return { ...span, isUseful: run.passed && run.fingerprint !== record.fingerprint };
  });
  const kept = runs.filter(({ isUseful }) => isUseful).slice(1 - KEPT_VERIFICATIONS);
  const dropped = runs.filter((run) => !kept.includes(run));
  return appendItem(removeItems(entry, dropped), EVIDENCE_HEADING, renderEvidence(record, checks));
}
