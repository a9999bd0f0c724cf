import { EXIT_DONE } from '../../base/refusal.ts';
import { parseFlags, report } from '../command.ts';
import type { Project } from '../project.ts';
import { dollars, seconds } from './figures.ts';
import { positiveNumber } from './flags.ts';
import type { Usage } from './headless.ts';
import { type Call, dayOf, readLedger, totalUsage } from './ledger.ts';

const DEFAULT_DAYS = 14;
const BAR_WIDTH = 24;

interface Totals extends Usage {
  calls: number;
  failed: number;
  ms: number;
}

function totals(calls: Call[]): Totals {
  return {
    calls: calls.length,
    failed: calls.filter(({ outcome }) => outcome !== 'done' && outcome !== 'unfinished').length,
    ms: calls.reduce((sum, { ms }) => sum + ms, 0),
    ...totalUsage(calls),
  };
}

function totalsBy(calls: Call[], key: (call: Call) => string): Record<string, Totals> {
  const names = [...new Set(calls.map(key))].sort();
  return Object.fromEntries(names.map((name) => [name, totals(calls.filter((call) => key(call) === name))]));
}

/** The bars show tokens, the one measure that every client reports. */
function table(title: string, groups: Record<string, Totals>): string {
  const tokens = ({ inputTokens, outputTokens }: Totals): number => inputTokens + outputTokens;
  const most = Math.max(1, ...Object.values(groups).map(tokens));
  const width = Math.max(10, ...Object.keys(groups).map((name) => name.length));
  const row = (name: string, cells: (string | number)[], bar = ''): string =>
    `${name.padEnd(width)}${cells.map((cell) => String(cell).padStart(11)).join('')}  ${bar}`.trimEnd();
  const rows = Object.entries(groups).map(([name, group]) =>
    row(
      name,
      [group.calls, group.failed, seconds(group.ms), dollars(group.costUsd), tokens(group)],
      '█'.repeat(Math.ceil((tokens(group) / most) * BAR_WIDTH)),
    ),
  );
  return [row(title, ['calls', 'failed', 'time', 'cost', 'tokens']), ...rows].join('\n');
}

export function statsCommand({ root }: Project, args: string[]): number {
  const { values } = parseFlags(args, { days: { type: 'string' }, json: { type: 'boolean' } });
  const days = Math.ceil(positiveNumber('--days', values.days) ?? DEFAULT_DAYS);
  const calls = readLedger(root, days);
  const byCategory = totalsBy(calls, ({ category }) => category);
  const byClient = totalsBy(calls, ({ client }) => client);
  const byDay = totalsBy(calls, ({ startedAt }) => dayOf(new Date(startedAt)));
  const text = [
    table('Category', byCategory),
    table('Client', byClient),
    table('Day', byDay),
    'Cost covers only the clients that report one.',
  ].join('\n\n');
  const stats = { days, total: totals(calls), byCategory, byClient, byDay };
  report(values.json, stats, calls.length > 0 ? text : `No calls in the last ${days} days.`);
  return EXIT_DONE;
}
