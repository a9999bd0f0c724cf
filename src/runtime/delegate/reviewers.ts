import { CONFIG_FILE } from '../../base/layout.ts';
import type { ClientId } from '../../base/names.ts';
import { Refusal } from '../../base/refusal.ts';
import { agentName, CROSS_REVIEWER, callingAgent } from '../contract/agents.ts';
import { reviewsSoFar } from '../contract/evidence.ts';
import type { Handoff } from '../contract/handoff.ts';
import { objects } from '../contract/verdict.ts';
import type { Project } from '../project.ts';
import { DAY_MS, readLedger } from './ledger.ts';
import { type Choice, namedClient, type Routing, routingFor } from './routes.ts';

export interface Reviewers extends Routing {
  /** The name under which a client's verdict is recorded. */
  nameOf(client: ClientId): string;
}

/** Without a handoff nothing names them, so today's delegates that changed files stand in. */
export function implementersOf({ root }: Project, handoff: Handoff | undefined): string[] {
  if (handoff) return [handoff.to, ...handoff.implementers];
  return readLedger(root, 1).flatMap(({ client, filesChanged }) => (filesChanged > 0 ? [client] : []));
}

/**
 * The review category's routes with the implementers' clients last. Where only such a client is at hand, a new process
 * of it has the fresh context that makes a cross-reviewer.
 */
export function reviewersFor(
  project: Project,
  handoff: Handoff | undefined,
  by: string | undefined,
  named: Choice,
): Reviewers {
  if (by !== undefined && agentName(by) !== CROSS_REVIEWER) {
    const routing = routingFor(project, { ...named, category: 'review', client: namedClient('--by', by) });
    return { ...routing, nameOf: (client) => client };
  }
  const routing = routingFor(project, { ...named, category: 'review' });
  const implementers = implementersOf(project, handoff);
  const caller = handoff ? undefined : callingAgent();
  const closeness = (client: ClientId): number => (implementers.includes(client) ? 2 : Number(client === caller));
  return {
    ...routing,
    routes: routing.routes.toSorted((a, b) => closeness(a.client) - closeness(b.client)),
    nameOf: (client) => (by !== undefined || closeness(client) > 0 ? CROSS_REVIEWER : client),
  };
}

/** Two agents can trade findings and repairs for ever. Without a handoff, only the last day's rounds count. */
export function checkRounds(project: Project, handoff: Handoff | undefined): void {
  const reviews = reviewsSoFar(project, handoff?.id).filter(
    ({ at }) => handoff || Date.now() - Date.parse(at) < DAY_MS,
  );
  const rounds = reviews.length - 1 - reviews.findLastIndex((review) => !objects(review));
  if (rounds < project.config.review.maxRounds) return;
  throw new Refusal(
    `${rounds} rounds of review in a row asked for changes, which is the cap. Stop, and show the user the open findings. ` +
      `They can record their own verdict with "review --record", or raise review.maxRounds in ${CONFIG_FILE}.`,
  );
}
