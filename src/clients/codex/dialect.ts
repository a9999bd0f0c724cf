import type { Dialect, ToolCall } from '../../runtime/hooks/event.ts';
import { type Fields, NATIVE_SYNTAX, parseEvent, patchEdit, text } from '../../runtime/hooks/input.ts';
import { blocking, hookOutput, permission, refusalOf, replacementOf } from '../../runtime/hooks/output.ts';

function readTool(name: string, args: Fields, cwd: string): ToolCall {
  if (name === 'Bash') return { kind: 'shell', command: text(args.command), syntax: NATIVE_SYNTAX, cwd };
  return name === 'apply_patch' ? patchEdit(cwd, text(args.command)) : { kind: 'other', name };
}

export const codexDialect: Dialect = {
  parse: (input) => parseEvent('codex', input, readTool),
  // Codex runs a call that a hook answers with "ask".
  format: (reply, _event, input) =>
    hookOutput(reply, input, blocking(replacementOf(reply) ?? reply.keepGoing), permission('deny', refusalOf(reply))),
};
