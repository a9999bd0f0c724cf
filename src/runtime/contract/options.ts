import { Refusal } from '../../base/refusal.ts';
import { parseFlags } from '../command.ts';

export const SHARED_FLAGS = { id: { type: 'string' }, json: { type: 'boolean' } } as const;

type Flags = Parameters<typeof parseFlags>[1];
type Values<Own extends Flags> = ReturnType<typeof parseFlags<Own & typeof SHARED_FLAGS>>['values'];

/**
 * Parses `--id`, `--json` and a command's own flags. A loose word is refused: `gate main` must not judge
 * something else.
 */
export function parseOptions<const Own extends Flags>(args: string[], own: Own): Values<Own> {
  const { values, positionals } = parseFlags(args, { ...own, ...SHARED_FLAGS });
  if (positionals[0] === undefined) return values;
  throw new Refusal(`"${positionals[0]}" follows no flag. Quote text that has spaces, or add --help for the usage.`);
}
