import { Refusal } from '../../base/refusal.ts';
import { shellEdits } from '../hooks/edited-files.ts';
import type { Handler } from '../hooks/event.ts';

export const contractHandlers: Handler[] = [
  {
    on: 'start',
    name: 'briefing',
    enabled: ({ config }) => config.hooks.briefing,
    async run({ client }, project) {
      const { briefing } = await import('./briefing.ts');
      try {
        return { context: await briefing(project, client) };
      } catch (error) {
        // A conflicted or damaged log is the first thing that the agent has to put right.
        if (error instanceof Refusal) return { context: error.message, notice: `agent-harness: ${error.message}` };
        throw error;
      }
    },
  },
  {
    on: 'before-tool',
    name: 'scope',
    enabled: ({ config }) => config.hooks.scope,
    async run({ tool, client }) {
      return tool.kind === 'edit' ? (await import('./edit-check.ts')).beforeEdit(tool, client) : undefined;
    },
  },
  {
    on: 'after-tool',
    name: 'scope',
    enabled: ({ config }) => config.hooks.scope,
    async run({ tool, failed, client }) {
      if (tool.kind === 'edit') return failed ? undefined : (await import('./edit-check.ts')).afterEdit(tool, client);
      const paths = tool.kind === 'shell' ? shellEdits(tool) : [];
      return paths.length > 0 ? (await import('./edit-check.ts')).afterShellEdits(paths, client) : undefined;
    },
  },
];
