import { nulSeparated, runGit, tryGit } from '../../base/git.ts';
import { HANDOFFS_DIR, LOCAL_DIR } from '../../base/layout.ts';
import type { Project } from '../project.ts';
import {
  type Check,
  type Evidence,
  parseEvidence,
  type Review,
  type Verification,
  withEvidence,
} from './evidence-text.ts';
import { EVIDENCE_HEADING, type Handoff } from './handoff.ts';
import { editEntry, withLogLock, writeLog } from './handoff-edits.ts';
import { closedHandoffs, openHandoffs, parseLog, readLog } from './log.ts';
import { code } from './markdown.ts';
import { handoffById, ownHandoffs } from './ownership.ts';
import { fingerprint, logTarget } from './snapshot.ts';

const LOCAL_EVIDENCE_FILE = `${LOCAL_DIR}/evidence.md`;

/** All that bears on one content. */
export interface Dossier {
  /** The handoffs that it answers to: this user's open ones, and any that hold evidence on it. */
  handoffs: Handoff[];
  /** Those of them that are open and bind this git user. */
  own: Handoff[];
  /** Oldest first, and on any content. */
  evidence: Evidence[];
}

export interface Subject {
  fingerprint: string;
  /** A commit whose own log and closed entries count too. */
  commit?: string;
  /** An open handoff that counts whoever owns it. */
  id?: string;
}

/** A file as a commit has it. */
export function committedFile(root: string, commit: string, file: string): Buffer | undefined {
  const { status, stdout } = runGit(root, ['cat-file', 'blob', `${commit}:./${file}`]);
  return status === 0 ? stdout : undefined;
}

interface Shelf {
  open: Handoff[];
  closed: Handoff[];
}

function committedShelf(root: string, commit: string, print: string): Shelf {
  const read = (file: string): Handoff[] =>
    parseLog(committedFile(root, commit, file) ?? Buffer.alloc(0), `${commit.slice(0, 7)}:${file}`);
  const search = ['grep', '-l', '-z', '-F', '--no-color', '--no-full-name', print, commit, '--', HANDOFFS_DIR];
  const files = nulSeparated(tryGit(root, search)).map((hit) => hit.slice(commit.length + 1));
  return { open: read(logTarget(root)), closed: files.flatMap(read) };
}

/** An abandoned handoff sets no terms, but abandoning it does not turn an implementer's own approval into a review. */
function evidenceIn({ bytes, abandoned, implementers }: Handoff): Evidence[] {
  const isOwnApproval = (record: Evidence): boolean =>
    record.kind === 'review' && record.verdict === 'approve' && implementers.includes(record.by);
  return parseEvidence(bytes).filter((record) => !(abandoned && isOwnApproval(record)));
}

function inOrder(records: Evidence[]): Evidence[] {
  const distinct = new Map(records.map((record) => [JSON.stringify(record), record]));
  return [...distinct.values()].sort((a, b) => (a.at < b.at ? -1 : Number(a.at > b.at)));
}

export function openDossier({ root }: Project, { fingerprint: print, commit, id }: Subject): Dossier {
  const shelves: Shelf[] = [{ open: openHandoffs(root), closed: closedHandoffs(root, print) }];
  if (commit) {
    // Where both have an entry, the working tree's is the later one only if it grew out of that commit.
    const isCheckedOut = tryGit(root, ['rev-parse', '--verify', '--quiet', 'HEAD']) === commit;
    shelves.splice(isCheckedOut ? 1 : 0, 0, committedShelf(root, commit, print));
  }
  const copies = shelves.flatMap(({ open, closed }) => [...open, ...closed]);
  const latest = new Map<string, Handoff>();
  for (const copy of copies) {
    const first = latest.get(copy.id) ?? copy;
    latest.set(copy.id, { ...first, implementers: [...new Set([...first.implementers, ...copy.implementers])] });
  }
  const openBytes = new Set(shelves.flatMap(({ open }) => open.map(({ bytes }) => bytes)));
  const open = [...latest.values()].filter(({ bytes }) => openBytes.has(bytes));
  const own = ownHandoffs(root, open);
  const bearing = new Set([
    ...own.map((handoff) => handoff.id),
    ...(id === undefined ? [] : [handoffById(open, id).id]),
    ...copies.filter(({ bytes }) => bytes.includes(code(print))).map((copy) => copy.id),
  ]);
  return {
    handoffs: [...latest.values()].filter((handoff) => bearing.has(handoff.id) && !handoff.abandoned),
    own,
    evidence: inOrder([
      ...parseEvidence(readLog(root, LOCAL_EVIDENCE_FILE)),
      ...copies.filter((copy) => bearing.has(copy.id)).flatMap(evidenceIn),
    ]),
  };
}

/**
 * Keeps a record in the handoff that `id` names, this user's open ones, those with evidence on its content, or
 * local/.
 */
export function storeEvidence(project: Project, record: Evidence, checks: Check[], id?: string): void {
  const { root } = project;
  const { own, handoffs } = openDossier(project, { fingerprint: record.fingerprint });
  const usual = own.length > 0 ? own : handoffs;
  const homes = id === undefined ? usual : [handoffById(openHandoffs(root), id)];
  for (const home of homes) editEntry(root, home.id, ({ bytes }) => withEvidence(bytes, record, checks));
  if (homes.length > 0) return;
  withLogLock(root, () => {
    const stored = readLog(root, LOCAL_EVIDENCE_FILE);
    const text = stored.includes(EVIDENCE_HEADING) ? stored : Buffer.from(`${EVIDENCE_HEADING}\n`);
    writeLog(root, LOCAL_EVIDENCE_FILE, withEvidence(text, record, checks));
  });
}

export const isVerification = (record: Evidence): record is Verification => record.kind === 'verify';
export const isReview = (record: Evidence): record is Review => record.kind === 'review';

export function latestVerify(project: Project, print: string): Verification | undefined {
  const runs = openDossier(project, { fingerprint: print }).evidence.filter(isVerification);
  return runs.findLast((run) => run.fingerprint === print);
}

export function verifyPassed(project: Project, print: string = fingerprint(project)): boolean {
  return latestVerify(project, print)?.passed ?? false;
}

/** Oldest first, on any content: the reviews of one handoff, of this user's open ones, or else this machine's. */
export function reviewsSoFar({ root }: Project, id?: string): Review[] {
  const handoffs = id === undefined ? ownHandoffs(root) : [handoffById(openHandoffs(root), id)];
  const texts = handoffs.length > 0 ? handoffs.map(({ bytes }) => bytes) : [readLog(root, LOCAL_EVIDENCE_FILE)];
  return inOrder(texts.flatMap(parseEvidence)).filter(isReview);
}
