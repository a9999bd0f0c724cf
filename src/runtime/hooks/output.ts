import type { Reply } from './event.ts';
import type { Fields } from './input.ts';

/** For a client whose hooks cannot ask: the call is refused, and left to the user. */
export function refusalOf({ deny, ask }: Reply): string | undefined {
  return deny ?? (ask && `${ask}\nThis needs the user's own approval: ask the user to run it.`);
}

/** For a client whose hooks can replace a result only by blocking it, with the reason shown in its place. */
export function replacementOf({ output }: Reply): string | undefined {
  if (output === undefined) return undefined;
  const shown = typeof output === 'string' ? output : JSON.stringify(output);
  return `The call ran. This is its output, with secret values masked:\n${shown}`;
}

/** The reply's shape in Claude Code, which the other clients follow in part. Undefined where it says nothing. */
export function hookOutput(reply: Reply, input: Fields, top: Fields, specific: Fields = {}): object | undefined {
  const hasValue = (fields: Fields): boolean => Object.values(fields).some((value) => value !== undefined);
  const details = { additionalContext: reply.context, ...specific };
  const output = {
    systemMessage: reply.notice,
    ...top,
    hookSpecificOutput: hasValue(details) ? { hookEventName: input.hook_event_name, ...details } : undefined,
  };
  return hasValue(output) ? output : undefined;
}

export function blocking(reason: string | undefined, decision: 'block' | 'deny' = 'block'): Fields {
  return reason ? { decision, reason } : {};
}

export function permission(decision: 'deny' | 'ask', reason: string | undefined): Fields {
  return reason ? { permissionDecision: decision, permissionDecisionReason: reason } : {};
}

/** Windows PowerShell may pass a program's output through the console's code page, which only ASCII survives. */
export function printedOutput(output: object, platform: NodeJS.Platform = process.platform): string {
  const json = JSON.stringify(output);
  if (platform !== 'win32') return json;
  return json.replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}
