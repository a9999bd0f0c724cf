import type { Handler } from '../hooks/event.ts';

export const teamHandlers: Handler[] = [];
