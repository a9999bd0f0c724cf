import type { Handoff } from '../contract/handoff.ts';
import { handoffText } from '../contract/log.ts';

/** A handoff as another vendor's model gets it, which has no use for people's e-mail addresses. */
export function handoffForModel(handoff: Handoff): string {
  const lines = handoffText(handoff).split('\n');
  return lines
    .filter((line) => !(line.includes('Owners') && handoff.owners.some((owner) => line.includes(owner))))
    .join('\n');
}
