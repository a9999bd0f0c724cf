import type { Pack } from './pack.ts';

export const team: Pack = {
  id: 'team',
  summary: 'reasoner and researcher agents, specs, notes, fix on edit',
  contribute: () => ({}),
};
