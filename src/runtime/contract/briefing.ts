import { existsSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { tryGit } from '../../base/git.ts';
import { HARNESS } from '../../base/layout.ts';
import type { ClientId } from '../../base/names.ts';
import { Refusal } from '../../base/refusal.ts';
import type { Project } from '../project.ts';
import { type Handoff, NOTES_HEADING } from './handoff.ts';
import { linesStarting, openHandoffs } from './log.ts';
import { ownHandoffs } from './ownership.ts';
import { recentCommits } from './recent-commits.ts';
import { handoffLines, headline } from './status.ts';
import { listed, shortened } from './wording.ts';

/** With no handoff the briefing is part of every first request, so it is kept this small. */
const IDLE_BYTES = 240;
/** Leaves the other packs room within the 10,000 characters that Claude Code accepts. */
const MAX_CHARACTERS = 6_400;
const NOTE_BYTES = 1_500;
/** An index of some 10,000 files. Above it, comparing the evidence with the working tree would slow every start. */
const QUICK_INDEX_BYTES = 1024 * 1024;

function hasQuickIndex(root: string): boolean {
  const usual = join(root, '.git', 'index');
  const index = existsSync(usual) ? usual : tryGit(root, ['rev-parse', '--git-path', 'index']);
  if (!index) return false;
  return (statSync(resolve(root, index), { throwIfNoEntry: false })?.size ?? 0) <= QUICK_INDEX_BYTES;
}

function idleBriefing(root: string): string {
  const lines = ['No handoff is open.', ...recentCommits(root, 3, 60)];
  while (Buffer.byteLength(lines.join('\n')) > IDLE_BYTES) lines.pop();
  return lines.join('\n');
}

async function evidenceLines(project: Project, handoff: Handoff): Promise<string[]> {
  const { parseEvidence } = await import('./evidence-text.ts');
  const latest = new Map(parseEvidence(handoff.bytes).map((record) => [record.kind, record]));
  if (latest.size === 0) return [`Evidence: none yet. When the work is done, run: ${HARNESS} verify`];
  if (hasQuickIndex(project.root)) {
    const [{ judgeGate }, { describeGate }] = await Promise.all([import('./gate.ts'), import('./gate-text.ts')]);
    try {
      return [shortened(describeGate(judgeGate(project)), 1_800)];
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
    }
  }
  const results = [...latest.values()].map((record) => {
    const result = record.kind === 'review' ? record.verdict : record.passed ? 'passed' : 'failed';
    return `${record.kind} by ${record.by}: ${result} (${record.at})`;
  });
  return [`Last evidence: ${results.join('; ')}. To see whether it still holds, run: ${HARNESS} status`];
}

function termLines({ scope, forbid, delete: deletions, spec, contract, done, next }: Handoff): string[] {
  const terms = {
    Scope: listed(scope),
    Forbid: listed(forbid),
    Delete: listed(deletions),
    Next: next,
    Done: done.join('; '),
    Contract: contract.join('; '),
    Spec: spec,
  };
  return Object.entries(terms).flatMap(([label, text]) => (text ? `${label}: ${shortened(text, 600)}` : []));
}

/** The last notes that fit, or the start of the very last one. */
function noteLines({ bytes }: Handoff): string[] {
  const [heading] = linesStarting(bytes, NOTES_HEADING);
  if (heading === undefined) return [];
  const end = bytes.lastIndexOf('\n<!-- handoff:end');
  const first = bytes.indexOf('\n- ', Math.max(heading, end - NOTE_BYTES));
  const start = Math.max(heading + NOTES_HEADING.length, first < 0 ? bytes.lastIndexOf('\n- ', end) : first);
  return [
    'Latest notes:',
    bytes
      .toString('utf8', start, Math.min(end, start + NOTE_BYTES))
      .replaceAll('\r', '')
      .trim(),
  ];
}

/** What an agent needs to pick up the work, with the current state first. */
export async function briefing(project: Project, client: ClientId): Promise<string> {
  const { root } = project;
  const open = openHandoffs(root);
  if (open.length === 0) return idleBriefing(root);
  const own = ownHandoffs(root, open);
  const current = own.find(({ to }) => to === client) ?? own[0];
  if (!current) return ['Open handoffs:', ...handoffLines(open, own), ...recentCommits(root, 3, 60)].join('\n');

  const others = open.filter((handoff) => handoff !== current);
  const lines = [
    `Open handoff ${headline(current)}`,
    current.to === client
      ? 'It is yours: edits outside its scope are refused.'
      : `Its scope binds ${current.to}. If you edit inside it you become an implementer, whose approval does not count.`,
    `The whole entry: ${HARNESS} handoff show`,
    ...(await evidenceLines(project, current)),
    ...termLines(current),
    ...recentCommits(root, 5, 80),
    ...noteLines(current),
    ...(others.length > 0 ? ['Also open:', ...handoffLines(others, own)] : []),
  ];
  return shortened(lines.join('\n'), MAX_CHARACTERS);
}
