import type { ClientId } from '../base/names.ts';
import type { Json, JsonEntry } from '../plan/wanted.ts';
import type { EventKind } from '../runtime/hooks/event.ts';
import { EVENT_NAMES } from './hook-events.ts';

/** Long enough for a fixer or the gate on a large repository; a hook that times out lets the call through. */
export const HOOK_TIMEOUT_SECONDS = 60;

/** For `node -e`: runs a script of ours from any folder of the project. */
export function rootScript(script: string): string {
  return `for(var d=process.cwd(),f;!fs.existsSync(f=d+'/${script}')&&d!=(d=path.dirname(d)););require(f)`;
}

/** That as a command. It holds no `$`, `%`, backtick or inner double quote, so sh, cmd.exe and PowerShell read it alike. */
export function rootFinder(script: string): string {
  return `node -e "${rootScript(script)}"`;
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
