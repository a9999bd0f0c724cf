import type { Command } from '../command.ts';

export const workflowCommands: Command[] = [];
