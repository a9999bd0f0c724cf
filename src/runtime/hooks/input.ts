// The parts of a hook's input that all clients word alike.
import { resolve } from 'node:path';
import type { ClientId } from '../../base/names.ts';
import { EVENT_NAMES } from '../../clients/hook-events.ts';
import type { EventKind, Happening, HookEvent, ToolCall } from './event.ts';

export type Fields = Record<string, unknown>;
export type ToolReader = (name: string, args: Fields, cwd: string) => ToolCall;

export const NATIVE_SYNTAX = process.platform === 'win32' ? 'powershell' : 'posix';

export function text(value: unknown): string {
  return typeof value === 'string' ? value : '';
}

export function fileEdit(cwd: string, path: unknown, added: unknown, replaced?: unknown): ToolCall {
  return {
    kind: 'edit',
    written: [resolve(cwd, text(path))],
    deleted: [],
    text: text(added),
    replaced: text(replaced) || undefined,
  };
}

/** An `apply_patch` call, as Codex and OpenCode's GPT models send it. */
export function patchEdit(cwd: string, patch: string): ToolCall {
  const written: string[] = [];
  const deleted: string[] = [];
  for (const [, action, path = ''] of patch.matchAll(/^\s*\*\*\* (Add File|Update File|Delete File|Move to): (.+)/gm)) {
    if (action === 'Move to') deleted.push(...written.splice(-1));
    (action === 'Delete File' ? deleted : written).push(resolve(cwd, path.trim()));
  }
  const added = patch.split('\n').filter((line) => line.startsWith('+'));
  return { kind: 'edit', written, deleted, text: added.map((line) => line.slice(1)).join('\n') };
}

export function parseEvent(client: ClientId, input: Fields, readTool: ToolReader): HookEvent | undefined {
  const names = EVENT_NAMES[client];
  const kind = (Object.keys(names) as EventKind[]).find((key) => names[key] === input.hook_event_name);
  if (!kind) return undefined;
  const cwd = text(input.cwd) || process.cwd();
  const tool = (): ToolCall => readTool(text(input.tool_name), (input.tool_input ?? {}) as Fields, cwd);
  const subagent = input.agent_id ? { id: text(input.agent_id), type: text(input.agent_type) } : undefined;
  return { client, session: text(input.session_id), cwd, subagent, ...happening(kind, input, tool) };
}

function happening(kind: EventKind, input: Fields, tool: () => ToolCall): Happening {
  switch (kind) {
    case 'start':
      return { kind, source: input.source === 'resume' || input.source === 'compact' ? input.source : 'startup' };
    case 'prompt':
      return { kind, prompt: text(input.prompt) };
    case 'before-tool':
      return { kind, tool: tool() };
    case 'after-tool':
      return {
        kind,
        tool: tool(),
        output: input.tool_response,
        failed: Boolean((input.tool_response as Fields)?.error),
      };
    case 'stop': {
      const lastMessage = text(input.last_assistant_message ?? input.prompt_response);
      const tasks = Array.isArray(input.background_tasks) ? (input.background_tasks as Fields[]) : [];
      const waiting = tasks.some(({ type, status }) => type === 'subagent' && status === 'running');
      return { kind, continued: input.stop_hook_active === true, waiting, lastMessage };
    }
    case 'subagent-start':
    case 'subagent-stop':
      return { kind };
  }
}
