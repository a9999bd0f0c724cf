// The gate's conditions as pure functions of the evidence on one content.
import { HARNESS, LOG_FILE, PROFILE_FILE } from '../../base/layout.ts';
import { CROSS_REVIEWER } from './agents.ts';
import type { Review, Verification } from './evidence-text.ts';
import type { Handoff } from './handoff.ts';
import { closedFile } from './log.ts';
import { objects } from './verdict.ts';
import { listed, shortened } from './wording.ts';

export interface Condition {
  name: 'verify' | 'review' | 'findings' | 'scope';
  met: boolean;
  detail: string;
  /** What would meet it. */
  next?: string;
}

const VERIFY = `${HARNESS} verify`;
const REVIEW = `${HARNESS} review`;
const STALE = 'is stale: it was for other content';

export function verifyCondition(run: Verification | undefined, hasStale: boolean, noFence: boolean): Condition {
  if (run?.passed) return { name: 'verify', met: true, detail: `passed on this content, run by ${run.by}` };
  const unmet = (detail: string, next: string): Condition => ({ name: 'verify', met: false, detail, next });
  if (noFence) return unmet('the profile has no verify fence', `add one to ${PROFILE_FILE}, then ${VERIFY}`);
  if (run) return unmet('failed on this content', `fix the failure, then ${VERIFY}`);
  return unmet(hasStale ? `the last run ${STALE}` : 'has not run', VERIFY);
}

function isIndependent({ by }: Pick<Review, 'by'>, { implementers }: Handoff): boolean {
  return by === CROSS_REVIEWER || !implementers.includes(by);
}

/** Each handoff needs an approval from outside its own implementers. With none, any reviewer counts. */
export function reviewCondition(reviews: Review[], handoffs: Handoff[], hasStale: boolean): Condition {
  const approvals = reviews.filter(({ verdict }) => verdict === 'approve');
  const names = approvals.map(({ by }) => by).join(', ');
  const lacking = handoffs.find((handoff) => !approvals.some((approval) => isIndependent(approval, handoff)));
  if (names && !lacking) return { name: 'review', met: true, detail: `approved by ${names}` };
  const absence = hasStale && reviews.length === 0 ? `the last review ${STALE}` : 'nobody has approved this content';
  return {
    name: 'review',
    met: false,
    detail: names ? `only an implementer (${names}) has approved, and that does not count` : absence,
    next: handoffs.length > 1 && lacking ? `${REVIEW} --id ${lacking.id}` : REVIEW,
  };
}

export function findingsCondition(reviews: Review[]): Condition {
  const objections = reviews.filter(objects);
  if (!objections[0]) return { name: 'findings', met: true, detail: 'no reviewer objects' };
  const details = objections.map(({ by, verdict, findings }) => {
    const worst = findings.find(({ severity }) => severity === 'critical') ?? findings[0];
    const stance = verdict === 'request-changes' ? 'asks for changes' : 'holds a critical finding';
    return `${by} ${stance}${worst ? ` (${worst.file}:${worst.line} ${shortened(worst.summary, 200)})` : ''}`;
  });
  return { name: 'findings', met: false, detail: details.join('; '), next: `fix them, then ${VERIFY} and ${REVIEW}` };
}

export function scopeCondition(strays: string[], handoffs: Handoff[]): Condition {
  const home = handoffs.find(({ closed }) => !closed) ?? handoffs[0];
  if (!home) return { name: 'scope', met: true, detail: 'no handoff sets one' };
  if (strays.length === 0) return { name: 'scope', met: true, detail: 'the change kept to it' };
  return {
    name: 'scope',
    met: false,
    detail: `changed outside it: ${listed(strays)}`,
    next: `undo those edits, or add the paths to Scope in ${home.closed ? closedFile(home.id) : LOG_FILE}, then ${HARNESS} gate`,
  };
}
