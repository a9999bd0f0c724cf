import type { Command } from '../command.ts';
import { learn } from './learn-command.ts';

export const workflowCommands: Command[] = [
  {
    name: 'learn',
    usage: ['learn <name> --trigger <words>... [--text <lesson>] [--json]', 'learn --list [--json]'],
    summary: 'Save a lesson, from --text or standard input, for prompts that hold a trigger (workflows pack).',
    run: learn,
  },
];
