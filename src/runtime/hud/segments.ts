import { lastGate } from '../contract/gate-state.ts';
import { openHandoffs } from '../contract/log.ts';
import { runningDelegates } from '../delegate/running.ts';
import { activeRun } from '../workflows/run-state.ts';
import { runningSubagents } from './subagents.ts';

/** What we use of the JSON that Claude Code gives a status line. A figure is null before the first answer. */
export interface StatusInput {
  session_id?: string;
  cwd?: string;
  workspace?: { current_dir?: string; project_dir?: string };
  context_window?: { used_percentage?: number | null };
  cost?: { total_cost_usd?: number | null };
}

const MAX_TITLE_CHARACTERS = 32;

function counted(count: number, noun: string): string | undefined {
  return count > 0 ? `${count} ${noun}${count > 1 ? 's' : ''}` : undefined;
}

function modes(root: string, session: string): string | undefined {
  const { modes: names = [], loop } = activeRun(root, session) ?? {};
  return names
    .map((name) => (name === loop?.mode ? `${name} ${loop.iteration}/${loop.maxIterations}` : name))
    .join(' + ');
}

function handoff(root: string): string | undefined {
  const [newest, ...others] = openHandoffs(root);
  if (!newest) return undefined;
  const title = [...newest.title];
  const short =
    title.length > MAX_TITLE_CHARACTERS ? `${title.slice(0, MAX_TITLE_CHARACTERS - 1).join('')}…` : newest.title;
  return `${short} → ${newest.to}${others.length > 0 ? ` (+${others.length})` : ''}`;
}

/** As last judged: judging it here would run git on every redraw. */
function gate(root: string): string {
  const last = lastGate(root);
  if (!last) return 'gate unchecked';
  if (last.stale) return 'gate stale';
  return last.open ? 'gate open' : `gate shut: ${last.unmet.join(', ')}`;
}

/** One line, left to right from what changes most. A part that cannot be read says so, and costs no other part. */
export function statusLine(root: string, { session_id: session = '', context_window, cost }: StatusInput): string {
  const [used, dollars] = [context_window?.used_percentage, cost?.total_cost_usd];
  const segments: Record<string, () => string | undefined> = {
    mode: () => modes(root, session),
    subagents: () => counted(runningSubagents(root, session), 'subagent'),
    delegates: () => counted(runningDelegates(root), 'delegate'),
    'handoff log': () => handoff(root),
    gate: () => gate(root),
    context: () => (typeof used === 'number' ? `context ${Math.round(used)}%` : undefined),
    cost: () => (typeof dollars === 'number' ? `$${dollars.toFixed(2)}` : undefined),
  };
  const parts = Object.entries(segments).map(([name, read]) => {
    try {
      return read();
    } catch {
      return `${name} unreadable`;
    }
  });
  // A title from the log must not move the cursor or recolour the terminal.
  return parts
    .filter(Boolean)
    .join(' | ')
    .replace(/[^ -~\u00A0-\uFFFF]/g, ' ');
}
