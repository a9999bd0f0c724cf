import type { Handler } from '../hooks/event.ts';

export const workflowHandlers: Handler[] = [];
