import { resolve } from 'node:path';
import type { Dialect, ToolCall } from '../../runtime/hooks/event.ts';
import { type Fields, fileEdit, parseEvent, text } from '../../runtime/hooks/input.ts';
import { blocking, hookOutput, permission } from '../../runtime/hooks/output.ts';

function readTool(name: string, args: Fields, cwd: string): ToolCall {
  switch (name) {
    case 'Bash':
    case 'PowerShell':
      return { kind: 'shell', command: text(args.command), syntax: name === 'Bash' ? 'posix' : 'powershell', cwd };
    case 'Write':
    case 'Edit':
      return fileEdit(cwd, args.file_path, args.content ?? args.new_string, args.old_string);
    case 'NotebookEdit':
      return fileEdit(cwd, args.notebook_path, args.new_source);
    case 'Read':
      return { kind: 'read', paths: [resolve(cwd, text(args.file_path))] };
    case 'Grep':
      return { kind: 'search', paths: [resolve(cwd, text(args.path))] };
    default:
      return { kind: 'other', name };
  }
}

export const claudeDialect: Dialect = {
  parse: (input) => parseEvent('claude', input, readTool),
  format: (reply, _event, input) =>
    hookOutput(reply, input, blocking(reply.keepGoing), {
      ...permission('ask', reply.ask),
      ...permission('deny', reply.deny),
      updatedToolOutput: reply.output,
    }),
};
