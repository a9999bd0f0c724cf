import { messageOf } from '../../base/refusal.ts';
import { contractHandlers } from '../contract/handlers.ts';
import { delegateHandlers } from '../delegate/handlers.ts';
import { guardHandlers } from '../guard/handlers.ts';
import type { Project } from '../project.ts';
import { teamHandlers } from '../team/handlers.ts';
import { workflowHandlers } from '../workflows/handlers.ts';
import type { Handler, HookEvent, Reply } from './event.ts';

const HANDLERS: Handler[] = [
  ...guardHandlers,
  ...contractHandlers,
  ...delegateHandlers,
  ...workflowHandlers,
  ...teamHandlers,
];

/** Claude Code shows the model only a preview of context longer than this. */
const MAX_CONTEXT_CHARACTERS = 10_000;

export function mergeReplies(first: Reply, second: Reply = {}): Reply {
  const join = (key: 'context' | 'notice' | 'ask'): string | undefined =>
    [first[key], second[key]].filter(Boolean).join('\n') || undefined;
  return {
    ...first,
    ...second,
    context: join('context')?.slice(0, MAX_CONTEXT_CHARACTERS - 1),
    notice: join('notice'),
    ask: join('ask'),
  };
}

/** Runs the event's handlers until one refuses the call or decides the stop. One that fails is reported and skipped. */
export async function dispatch(event: HookEvent, project: Project): Promise<Reply> {
  let reply: Reply = {};
  for (const handler of HANDLERS) {
    if (handler.on !== event.kind || !handler.enabled(project)) continue;
    try {
      reply = mergeReplies(reply, await handler.run(event as never, project));
    } catch (error) {
      reply = mergeReplies(reply, { notice: `agent-harness: the ${handler.name} hook failed: ${messageOf(error)}` });
    }
    if (reply.deny || reply.keepGoing || reply.letStop) break;
  }
  return reply;
}
