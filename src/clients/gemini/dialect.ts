import { resolve } from 'node:path';
import type { Dialect, ToolCall } from '../../runtime/hooks/event.ts';
import { type Fields, fileEdit, NATIVE_SYNTAX, parseEvent, text } from '../../runtime/hooks/input.ts';
import { blocking, hookOutput, refusalOf } from '../../runtime/hooks/output.ts';

function readTool(name: string, args: Fields, cwd: string): ToolCall {
  const dir = resolve(cwd, text(args.dir_path));
  switch (name) {
    case 'run_shell_command':
      return { kind: 'shell', command: text(args.command), syntax: NATIVE_SYNTAX, cwd: dir };
    case 'write_file':
    case 'replace':
      return fileEdit(cwd, args.file_path, args.content ?? args.new_string);
    case 'read_file':
      return { kind: 'read', paths: [resolve(cwd, text(args.file_path))] };
    case 'grep_search':
      return { kind: 'search', paths: [dir] };
    default:
      return { kind: 'other', name };
  }
}

export const geminiDialect: Dialect = {
  parse: (input) => parseEvent('gemini', input, readTool),
  format: (reply, _event, input) => hookOutput(reply, input, blocking(refusalOf(reply) ?? reply.keepGoing, 'deny')),
};
