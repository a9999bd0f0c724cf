import type { Handler } from '../hooks/event.ts';
import type { Project } from '../project.ts';
import { installExitTrap } from './failed-output.ts';
import { checkGate } from './gate-check.ts';
import { maskOutput } from './mask.ts';
import { checkSecrets } from './secret-check.ts';

const guardsSecrets = ({ config }: Project): boolean => config.hooks.secrets;

export const guardHandlers: Handler[] = [
  {
    on: 'start',
    name: 'masking',
    enabled: guardsSecrets,
    run({ client }, project) {
      const envFile = process.env.CLAUDE_ENV_FILE;
      if (client === 'claude' && envFile) installExitTrap(project, envFile);
      return undefined;
    },
  },
  {
    on: 'before-tool',
    name: 'secrets',
    enabled: guardsSecrets,
    run: ({ tool }, project) => checkSecrets(tool, project),
  },
  // With the gate switched off, loops and delegates still may not merge or publish.
  { on: 'before-tool', name: 'gate', enabled: () => true, run: checkGate },
  {
    on: 'after-tool',
    name: 'masking',
    enabled: guardsSecrets,
    run: ({ output }, project) => ({ output: maskOutput(project, output) }),
  },
];
