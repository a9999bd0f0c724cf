import { resolve } from 'node:path';
import type { Dialect, ToolCall } from '../../runtime/hooks/event.ts';
import { type Fields, fileEdit, NATIVE_SYNTAX, parseEvent, patchEdit, text } from '../../runtime/hooks/input.ts';
import { refusalOf } from '../../runtime/hooks/output.ts';

function readTool(name: string, args: Fields, cwd: string): ToolCall {
  switch (name) {
    case 'bash':
      return {
        kind: 'shell',
        command: text(args.command),
        syntax: NATIVE_SYNTAX,
        cwd: resolve(cwd, text(args.workdir)),
      };
    case 'write':
    case 'edit':
      return fileEdit(cwd, args.filePath, args.content ?? args.newString, args.oldString);
    case 'apply_patch':
      return patchEdit(cwd, text(args.patchText));
    case 'read':
      return { kind: 'read', paths: [resolve(cwd, text(args.filePath))] };
    case 'grep':
      return { kind: 'search', paths: [resolve(cwd, text(args.path))] };
    default:
      return { kind: 'other', name };
  }
}

/** The other end is our own plugin, which takes the reply as it is. */
export const opencodeDialect: Dialect = {
  parse: (input) => parseEvent('opencode', input, readTool),
  format: (reply) => ({ ...reply, deny: refusalOf(reply), ask: undefined }),
};
