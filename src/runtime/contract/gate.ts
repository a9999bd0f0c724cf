import { globMatcher } from '../../base/globs.ts';
import { PROFILE_FILE } from '../../base/layout.ts';
import type { Project } from '../project.ts';
import { type Change, changeOf } from './change.ts';
import { committedFile, isReview, isVerification, openDossier } from './evidence.ts';
import type { Review } from './evidence-text.ts';
import {
  type Condition,
  findingsCondition,
  reviewCondition,
  scopeCondition,
  verifyCondition,
} from './gate-conditions.ts';
import { rememberGate } from './gate-state.ts';
import type { Handoff } from './handoff.ts';
import { filesChangedSince } from './past-content.ts';
import { parseFences, readFences } from './profile.ts';
import { boundsMatcher, widenings } from './scope.ts';
import { type Snapshot, takeSnapshot } from './snapshot.ts';
import { outsideScope, straysOf } from './strays.ts';
import { listed } from './wording.ts';

export interface Gate {
  /** Whether all that is left is the user's word. */
  open: boolean;
  fingerprint: string;
  /** The commit that was judged, unless it was the working tree. */
  commit?: string;
  conditions: Condition[];
  /** What would meet the first unmet condition. */
  next?: string;
  /** Whether a handoff is open that binds this git user. */
  handoffOpen: boolean;
  noFence: boolean;
  /** False while a handoff's work has not begun: there is no evidence, and no file has changed. */
  hasChange: boolean;
  implementers: string[];
  /** Each reviewer's latest verdict on this content. */
  reviews: Review[];
  /** How the scope has grown since the handoff opened. */
  widened: string[];
  /** The files that differ from the content of the latest evidence, where that is stale. */
  differing: string[];
  /** What the user should know before saying yes. */
  remarks: string[];
}

export interface GateOptions {
  /** A commit to judge in place of the working tree. */
  ref?: string;
  /** An open handoff whose terms apply whoever owns it, and whose implementers alone cannot approve. */
  id?: string;
  /** The working tree, where the caller has just read it. */
  snapshot?: Snapshot;
}

/** A personal install's profile is in no commit, so the one on disk stands in. */
function hasFence(root: string, commit: string | undefined): boolean {
  const committed = commit ? committedFile(root, commit, PROFILE_FILE) : undefined;
  return (committed ? parseFences(committed.toString()) : readFences(root)).length > 0;
}

/** Of several handoffs, one that the change does not touch asks for no review yet. */
function underReview(handoffs: Handoff[], change: Change | undefined, print: string, id?: string): Handoff[] {
  const chosen = handoffs.filter((handoff) =>
    id === undefined ? change?.files.some(boundsMatcher(handoff)) : handoff.id.startsWith(id),
  );
  const withEvidence = handoffs.filter(({ bytes }) => bytes.includes(print));
  return [chosen, withEvidence].find(({ length }) => length > 0) ?? handoffs;
}

/** The evidence and the change of a handoff that has just closed are not those of the next one. */
function hasBegun(project: Project, snapshot: Snapshot, own: Handoff[], known: Change | undefined): boolean {
  if (own.length === 0 || own.some(({ bytes }) => bytes.includes(snapshot.fingerprint))) return true;
  return (known ?? changeOf(project, snapshot, own)).files.length > 0;
}

function remarksOn(handoffs: Handoff[], change: Change | undefined): string[] {
  if (!change) return [];
  const changed = new Set(change.files.map(({ path }) => path));
  const deleted = change.files.filter(({ status }) => status === 'deleted').map(({ path }) => path);
  const othersEdits = handoffs.flatMap((handoff) => handoff.othersEdits).filter((path) => changed.has(path));
  const kept = handoffs.flatMap((handoff) => handoff.delete).filter((glob) => !deleted.some(globMatcher([glob])));
  return [
    othersEdits.length > 0 && `Other agents edited outside the scope: ${listed([...new Set(othersEdits)])}`,
    change.baseKnown && changed.size > 0 && kept.length > 0 && `Listed for deletion, but not deleted: ${listed(kept)}`,
    !change.baseKnown && "The handoff's first commit is not in this clone, so the scope rests on what verify recorded.",
  ].filter((remark) => remark !== false);
}

/** Judges the working tree, or a commit, by the evidence that bears its fingerprint. */
export function judgeGate(
  project: Project,
  { ref, id, snapshot = takeSnapshot(project, ref) }: GateOptions = {},
): Gate {
  const { fingerprint } = snapshot;
  const commit = ref === undefined ? undefined : snapshot.commit;
  const { handoffs, own, evidence } = openDossier(project, { fingerprint, commit, id });
  const current = evidence.filter((record) => record.fingerprint === fingerprint);
  const run = current.findLast(isVerification);
  const reviews = [...new Map(current.filter(isReview).map((review) => [review.by, review])).values()];
  const noFence = !run?.passed && !hasFence(project.root, commit);

  const change = handoffs.length > 0 ? changeOf(project, snapshot, handoffs) : undefined;
  // A guessed base may take in commits from before the handoff, so the record of verify is then the better witness.
  const seen = change && (change.baseKnown || !run) ? straysOf(change, handoffs) : [];
  const strays = [...seen, ...outsideScope(run?.strays ?? [], handoffs)];
  const conditions = [
    verifyCondition(run, evidence.some(isVerification), noFence),
    reviewCondition(reviews, underReview(handoffs, change, fingerprint, id), evidence.some(isReview)),
    findingsCondition(reviews),
    scopeCondition([...new Set(strays.map(({ path }) => path))], handoffs),
  ];
  const unmet = conditions.filter(({ met }) => !met);
  const open = unmet.length === 0;
  if (!commit) {
    rememberGate(project.root, {
      open,
      unmet: unmet.map(({ name }) => name),
      at: new Date().toISOString(),
      stale: false,
    });
  }

  const stale = evidence.findLast((record) => (isReview(record) ? reviews.length === 0 : !run));
  return {
    open,
    fingerprint,
    commit,
    conditions,
    next: unmet[0]?.next,
    handoffOpen: own.length > 0,
    noFence,
    hasChange: hasBegun(project, snapshot, own, handoffs.length === own.length ? change : undefined),
    implementers: [...new Set(handoffs.flatMap(({ implementers }) => implementers))],
    reviews,
    widened: handoffs.flatMap(widenings),
    differing: stale ? filesChangedSince(project, stale.fingerprint, snapshot) : [],
    remarks: remarksOn(handoffs, change),
  };
}
