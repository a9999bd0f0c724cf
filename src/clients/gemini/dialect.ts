import { resolve } from 'node:path';
import type { Dialect, ToolCall } from '../../runtime/hooks/event.ts';
import { type Fields, fileEdit, NATIVE_SYNTAX, parseEvent, text } from '../../runtime/hooks/input.ts';
import { blocking, hookOutput, refusalOf, replacementOf } from '../../runtime/hooks/output.ts';
import { wasCompacted } from './compaction.ts';

function readTool(name: string, args: Fields, cwd: string): ToolCall {
  const dir = resolve(cwd, text(args.dir_path));
  switch (name) {
    case 'run_shell_command':
      return { kind: 'shell', command: text(args.command), syntax: NATIVE_SYNTAX, cwd: dir };
    case 'write_file':
    case 'replace':
      return fileEdit(cwd, args.file_path, args.content ?? args.new_string, args.old_string);
    case 'read_file':
      return { kind: 'read', paths: [resolve(cwd, text(args.file_path))] };
    case 'read_many_files':
      return { kind: 'read', paths: [args.include].flat().map((path) => resolve(cwd, text(path))) };
    case 'grep_search':
      return { kind: 'search', paths: [dir] };
    default:
      return { kind: 'other', name };
  }
}

export const geminiDialect: Dialect = {
  parse(input) {
    // Of a tool's result, the model gets the error where there is one, and otherwise `llmContent`.
    const result = input.tool_response as { llmContent?: unknown; error?: unknown } | undefined;
    return parseEvent('gemini', { ...input, tool_response: result?.error ? result : result?.llmContent }, readTool);
  },
  wasCompacted: ({ kind, session }, input, root) =>
    (kind === 'prompt' || kind === 'after-tool') && wasCompacted(root, session, text(input.transcript_path)),
  // Gemini CLI documents no "ask", and a hook cannot tell whether anyone is there to answer.
  format(reply, _event, input) {
    // A blocked result loses the added context, so that goes into the reason.
    const replacement = replacementOf(reply)?.concat(reply.context ? `\n\n${reply.context}` : '');
    return hookOutput(reply, input, blocking(refusalOf(reply) ?? replacement ?? reply.keepGoing, 'deny'));
  },
};
