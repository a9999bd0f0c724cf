import type { Command } from '../command.ts';

export const delegateCommands: Command[] = [];
