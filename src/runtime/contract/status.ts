import { HARNESS } from '../../base/layout.ts';
import type { Gate } from './gate.ts';
import type { Handoff } from './handoff.ts';
import { listed, shortened } from './wording.ts';

const LISTED_HANDOFFS = 8;

export function headline({ id, title, from, to }: Handoff): string {
  return `${id}, from ${from} to ${to}: ${shortened(title, 120)}`;
}

/** One line for each of the first few handoffs. */
export function handoffLines(handoffs: Handoff[], own: Handoff[]): string[] {
  const lines = handoffs.slice(0, LISTED_HANDOFFS).map((handoff) => {
    const owners = shortened(listed(handoff.owners), 80);
    return `- ${headline(handoff)}${own.includes(handoff) ? '' : ` (a teammate's: ${owners}; it does not bind you)`}`;
  });
  const rest = handoffs.length - lines.length;
  return rest > 0 ? [...lines, `- and ${rest} more: ${HARNESS} handoff show`] : lines;
}

/** What to do now. Until its work has begun, that is the handoff's own first step. */
export function nextStep(gate: Gate, own: Handoff[]): string {
  const [handoff] = own;
  if (handoff && !gate.hasChange)
    return `${handoff.to} starts the work${handoff.next && `: ${shortened(handoff.next, 300)}`}`;
  if (gate.next) return gate.next;
  return `${handoff ? `${HARNESS} handoff close, then ` : ''}ask the user before a merge, push or publish`;
}
