import type { Pack } from './pack.ts';

export const routing: Pack = {
  id: 'routing',
  summary: 'routing to other models by category, MCP server',
  contribute: () => ({}),
};
