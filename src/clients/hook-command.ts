import type { ClientId } from '../base/names.ts';
import type { Json, JsonEntry } from '../plan/wanted.ts';
import type { EventKind } from '../runtime/hooks/event.ts';
import { EVENT_NAMES } from './hook-events.ts';

/** Long enough for a fixer or the gate on a large repository; a hook that times out lets the call through. */
export const HOOK_TIMEOUT_SECONDS = 60;

/**
 * A command that starts a script of ours from any folder of the project. It holds no `$`, `%`, backtick or inner
 * double quote, so that sh, cmd.exe and PowerShell all read it alike.
 */
export function rootFinder(script: string): string {
  const climb = `for(var d=process.cwd(),f;!fs.existsSync(f=d+'/${script}')&&d!=(d=path.dirname(d)););`;
  return `node -e "${climb}require(f)"`;
}

/** One entry under `hooks` for each wanted event that the client has. */
export function hookEntries(
  client: ClientId,
  events: EventKind[],
  hook: Json,
  matchers: Partial<Record<EventKind, string>>,
): JsonEntry[] {
  return events.flatMap((event): JsonEntry[] => {
    const name = EVENT_NAMES[client][event];
    const matcher = matchers[event];
    const value = { ...(matcher && { matcher }), hooks: [hook] };
    return name ? [{ kind: 'item', at: ['hooks', name], id: 'hook', value }] : [];
  });
}
