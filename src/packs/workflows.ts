import { CLIENTS } from '../clients/index.ts';
import type { Wanted } from '../plan/wanted.ts';
import { MODES } from '../runtime/workflows/modes.ts';
import type { Pack, Setup } from './pack.ts';

/** Claude Code has a `/doctor` of its own, which a project's skill of that name would replace. */
const SKILLS = [...MODES.map(({ name }) => name), 'note', 'learner', 'release', 'trace', 'harness-doctor'];

/** The usual .NET, Node-gyp and Electron ignore files drop every folder named `release`, our skill's included. */
function releaseExceptions({ config, view }: Setup): Wanted[] {
  if (config.local || !/^(?:\*\*\/)?(?:\[rr\]|r)elease\*?\/?\s*$/im.test(view.read('.gitignore') ?? '')) return [];
  return CLIENTS.filter(({ id }) => config.agents.includes(id)).map(({ skillsDir }) => ({
    kind: 'block',
    path: `${skillsDir}/.gitignore`,
    comment: 'hash',
    text: '!/release/\n',
  }));
}

export const workflows: Pack = {
  id: 'workflows',
  summary: 'keyword modes, verified loops, learned skills',
  contribute: (setup) => ({ skills: SKILLS, events: ['start', 'prompt', 'stop'], files: releaseExceptions(setup) }),
};
