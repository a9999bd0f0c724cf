import { Refusal } from '../../base/refusal.ts';

/** The flags of every command that runs a client. */
export const RUN_FLAGS = {
  model: { type: 'string' },
  effort: { type: 'string' },
  timeout: { type: 'string' },
} as const;

export function positiveNumber(flag: string, typed: string | undefined): number | undefined {
  if (typed === undefined) return undefined;
  const value = Number(typed);
  if (!(Number.isFinite(value) && value > 0)) throw new Refusal(`${flag} takes a number above 0, not "${typed}".`);
  return value;
}
