import { tryGit } from '../../base/git.ts';
import { HARNESS, LOG_FILE } from '../../base/layout.ts';
import { Refusal } from '../../base/refusal.ts';
import { plainEmail } from './git-files.ts';
import type { Handoff } from './handoff.ts';
import { openHandoffs } from './log.ts';

const LISTED_IDS = 20;

/** The address that git would put on a commit here, or undefined where it has none. */
export function gitUser(root: string): string | undefined {
  return (plainEmail(root) ?? /<(.+)>/.exec(tryGit(root, ['var', 'GIT_AUTHOR_IDENT']) ?? '')?.[1])?.toLowerCase();
}

/** The open handoffs that bind this git user's agents. */
export function ownHandoffs(root: string, handoffs: Handoff[] = openHandoffs(root)): Handoff[] {
  const user = handoffs.some(({ owners }) => owners.length > 0) ? gitUser(root) : undefined;
  return handoffs.filter(({ owners }) => owners.length === 0 || owners.some((owner) => owner.toLowerCase() === user));
}

function choices(handoffs: Handoff[]): string {
  return handoffs
    .slice(0, LISTED_IDS)
    .map(({ id, to, title }) => `\n  --id ${id}  (to ${to}: ${title})`)
    .join('');
}

/** The handoff with this id, or with an id that alone starts so. */
export function handoffById(handoffs: Handoff[], id: string): Handoff {
  const near = handoffs.filter((handoff) => id && handoff.id.startsWith(id));
  const found = handoffs.find((handoff) => handoff.id === id) ?? (near.length === 1 ? near[0] : undefined);
  if (found) return found;
  throw new Refusal(
    `${LOG_FILE} has no open handoff "${id}". ${handoffs[0] ? 'Use' : 'None is open.'}${choices(handoffs)}`,
  );
}

function onlyOne(handoffs: Handoff[]): Handoff | undefined {
  if (handoffs.length > 1) throw new Refusal(`Several handoffs are open. Pick one:${choices(handoffs)}`);
  return handoffs[0];
}

/** The handoff that `--id` names or else this git user's only one. */
export function pickHandoff(root: string, id?: string): Handoff | undefined {
  return id === undefined ? onlyOne(ownHandoffs(root)) : handoffById(openHandoffs(root), id);
}

/** As {@link pickHandoff}, but a teammate's will do where this user has none. */
export function requireHandoff(root: string, id?: string): Handoff {
  const handoff = pickHandoff(root, id) ?? onlyOne(openHandoffs(root));
  if (!handoff) throw new Refusal(`No handoff is open. Open one with: ${HARNESS} handoff new`);
  return handoff;
}
