import type { Pack } from './pack.ts';

export const hud: Pack = { id: 'hud', summary: 'status line', contribute: () => ({}) };
