import type { Pack } from './pack.ts';

export const workflows: Pack = {
  id: 'workflows',
  summary: 'keyword modes, verified loops, learned skills',
  contribute: () => ({}),
};
