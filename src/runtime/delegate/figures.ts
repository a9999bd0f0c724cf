import { CLIENT_NAMES } from '../../base/names.ts';
import type { Route } from '../../config/delegation.ts';
import type { Call } from './ledger.ts';

export const seconds = (ms: number): string => `${(ms / 1000).toFixed(1)} s`;

/** A dash where no client reported a cost, which is not the same as none. */
export const dollars = (cost: number | undefined): string =>
  cost === undefined ? '-' : `$${cost.toFixed(cost < 1 ? 4 : 2)}`;

export function describeRoute({ client, model, effort }: Route): string {
  const settings = [model, effort && `${effort} effort`].filter(Boolean).join(', ');
  return CLIENT_NAMES[client] + (settings && ` (${settings})`);
}

export function describeCall(call: Route & Pick<Call, 'ms' | 'usage'> & { outcome: string }): string {
  const { outcome, ms, usage } = call;
  return [
    `${describeRoute(call)}: ${outcome}`,
    ...(outcome === 'unfinished' ? [] : [seconds(ms)]),
    ...(usage?.inputTokens
      ? [`${usage.inputTokens} tokens in (${usage.cachedTokens} cached)`, `${usage.outputTokens} out`]
      : []),
    ...(usage?.costUsd === undefined ? [] : [dollars(usage.costUsd)]),
  ].join(', ');
}
