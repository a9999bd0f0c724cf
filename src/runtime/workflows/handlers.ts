import { isDelegate } from '../contract/agents.ts';
import type { Handler, HookEvent, Reply } from '../hooks/event.ts';
import { hudHandlers } from '../hud/handlers.ts';
import type { Project } from '../project.ts';
import { recallLessons } from './lessons.ts';
import { resumeLoop, startModes } from './mode-start.ts';
import { isFromUser } from './prompt-source.ts';
import { endRun, storedRun } from './run-state.ts';

const hasPack = ({ config }: Project): boolean => config.packs.includes('workflows');
/** A delegate's brief may quote the prompt that started its caller's mode. */
const takesModes = (project: Project): boolean => hasPack(project) && !isDelegate();

async function onStop(event: HookEvent<'stop'>, project: Project): Promise<Reply | undefined> {
  const run = storedRun(project.root, event.session);
  // The client wakes the agent again when its background subagents finish.
  if (!run || event.waiting) return undefined;
  if (run.loop) return (await import('./loop.ts')).advanceLoop(run, run.loop, event, project);
  // Without a guarantee, a mode lasts for one turn.
  endRun(project.root, event.session);
  return { letStop: run.modes.length === 0 };
}

export const workflowHandlers: Handler[] = [
  // First, because a loop that refuses a stop leaves the later handlers out.
  ...hudHandlers,
  {
    on: 'prompt',
    name: 'keyword',
    // `hooks.keywords` is read further in: a mode's command must work without it.
    enabled: takesModes,
    run: (event, project) => (isFromUser(event.prompt) ? startModes(event, project) : undefined),
  },
  {
    on: 'prompt',
    name: 'learned skills',
    enabled: (project) => hasPack(project) && project.config.hooks.lessons,
    run: (event, project) => (isFromUser(event.prompt) ? recallLessons(event, project) : undefined),
  },
  { on: 'start', name: 'loop', enabled: takesModes, run: resumeLoop },
  { on: 'stop', name: 'loop', enabled: takesModes, run: onStop },
];
