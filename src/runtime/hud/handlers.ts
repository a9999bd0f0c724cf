import type { Handler } from '../hooks/event.ts';
import type { Project } from '../project.ts';
import { forgetSubagents, markSubagent } from './subagents.ts';

const hud = { name: 'status line', enabled: ({ config }: Project): boolean => config.packs.includes('hud') };

export const hudHandlers: Handler[] = [
  {
    ...hud,
    on: 'subagent-start',
    run: ({ session, subagent }, { root }) => void (subagent && markSubagent(root, session, subagent.id, true)),
  },
  {
    ...hud,
    on: 'subagent-stop',
    run: ({ session, subagent }, { root }) => void (subagent && markSubagent(root, session, subagent.id, false)),
  },
  // A subagent that was interrupted, or whose client was closed, never reports its stop.
  { ...hud, on: 'stop', run: ({ session, waiting }, { root }) => void (waiting || forgetSubagents(root, session)) },
  {
    ...hud,
    on: 'start',
    run: ({ session, source }, { root }) => void (source === 'resume' && forgetSubagents(root, session)),
  },
];
