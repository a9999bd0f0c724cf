import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { EXIT_DONE, Refusal } from '../../base/refusal.ts';
import type { Command } from '../command.ts';
import { recordCommand } from '../contract/review-record.ts';
import type { Project } from '../project.ts';
import { delegateCommand } from './delegate.ts';
import { MCP_FILE } from './mcp-layout.ts';
import { reviewCommand } from './review.ts';
import { statsCommand } from './stats.ts';
import { traceCommand } from './trace.ts';

/** The server is a file of its own, so that no other command pays for loading the SDK. */
function mcpCommand({ root }: Project): number {
  const server = join(root, MCP_FILE);
  if (!existsSync(server)) throw new Refusal(`${MCP_FILE} is missing. Run the installer with --with routing.`);
  process.getBuiltinModule('node:module').createRequire(server)(server);
  return EXIT_DONE;
}

export const delegateCommands: Command[] = [
  {
    name: 'review',
    usage: [
      'review [--by <agent>] [--plan <file>] [--timeout <seconds>] [--id <handoff>] [--json]',
      'review --brief [--plan <file>] [--id <handoff>]',
      'review --record --by <agent> [--id <handoff>] [--json]',
    ],
    summary: "Run a read-only reviewer, write a reviewer's brief to a file, or record a verdict from standard input.",
    run: (project, args) => (args.includes('--record') ? recordCommand : reviewCommand)(project, args),
  },
  {
    name: 'delegate',
    usage: [
      'delegate [--category <c> | --to <agent> [--model <m>]] [--effort <e>] [--read-only] [--worktree]',
      '         [--timeout <seconds>] [--id <handoff>] [--json]',
    ],
    summary:
      'Hand the brief on standard input to another client. Categories: planning, execution, research, review, quick.',
    run: delegateCommand,
  },
  {
    name: 'stats',
    usage: ['stats [--days <n>] [--json]'],
    summary: 'Show delegated calls by category, client and day.',
    run: statsCommand,
  },
  {
    name: 'trace',
    usage: ['trace [<run>] [--json]'],
    summary: 'Show one delegated run step by step; by default the latest.',
    run: traceCommand,
  },
  { name: 'mcp', usage: ['mcp'], summary: 'Serve delegate and review over MCP (routing pack).', run: mcpCommand },
];
