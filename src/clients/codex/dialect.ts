import type { Dialect, ToolCall } from '../../runtime/hooks/event.ts';
import { type Fields, NATIVE_SYNTAX, parseEvent, patchEdit, text } from '../../runtime/hooks/input.ts';
import { blocking, hookOutput, permission, refusalOf, replacementOf } from '../../runtime/hooks/output.ts';

/** Models also send a patch through the shell, as a here-document with nothing after it. */
function isShellPatch(command: string): boolean {
  const delimiter = /^\s*apply_patch *<<[ '"]*(\w+)['"]?\n/.exec(command)?.[1];
  const lines = delimiter ? command.trimEnd().split('\n') : [];
  return delimiter !== undefined && lines.indexOf(delimiter) === lines.length - 1;
}

function readTool(name: string, args: Fields, cwd: string): ToolCall {
  const command = text(args.command);
  if (name === 'apply_patch' || (name === 'Bash' && isShellPatch(command))) return patchEdit(cwd, command);
  return name === 'Bash' ? { kind: 'shell', command, syntax: NATIVE_SYNTAX, cwd } : { kind: 'other', name };
}

export const codexDialect: Dialect = {
  parse: (input) => parseEvent('codex', input, readTool),
  // Codex runs a call that a hook answers with "ask".
  format: (reply, _event, input) =>
    hookOutput(reply, input, blocking(replacementOf(reply) ?? reply.keepGoing), permission('deny', refusalOf(reply))),
};
