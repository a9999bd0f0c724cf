import { HARNESS } from '../../base/layout.ts';
import { EXIT_DONE, EXIT_FAILED, EXIT_REFUSED, messageOf, Refusal } from '../../base/refusal.ts';
import type { Command } from '../command.ts';
import { contractCommands } from '../contract/commands.ts';
import { delegateCommands } from '../delegate/commands.ts';
import { openProject, rootFor } from '../project.ts';
import { teamCommands } from '../team/commands.ts';
import { workflowCommands } from '../workflows/commands.ts';

const COMMANDS: Command[] = [...contractCommands, ...delegateCommands, ...teamCommands, ...workflowCommands];

function help(commands: Command[]): string {
  const lines = commands.flatMap(({ usage, summary }) => ['', ...usage.map((form) => `  ${form}`), `      ${summary}`]);
  return [`Usage: ${HARNESS} <command>`, ...lines].join('\n');
}

async function run([name, ...args]: string[]): Promise<number> {
  if (name === undefined || ['help', '--help', '-h'].includes(name)) {
    console.log(help(COMMANDS));
    return EXIT_DONE;
  }
  const command = COMMANDS.find((candidate) => candidate.name === name);
  if (!command) throw new Refusal(`Unknown command "${name}". Use one of: ${COMMANDS.map((c) => c.name).join(', ')}.`);
  if (args.includes('--help') || args.includes('-h')) {
    console.log(help([command]));
    return EXIT_DONE;
  }
  return command.run(openProject(rootFor(process.cwd())), args);
}

// A reader such as `head` may leave early, and the command must still finish and record its result.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});

run(process.argv.slice(2)).then(
  (code) => {
    process.exitCode = code;
  },
  (error: unknown) => {
    console.error(`harness: ${messageOf(error)}`);
    process.exitCode = error instanceof Refusal ? EXIT_REFUSED : EXIT_FAILED;
  },
);
