import { Command, CommanderError } from 'commander';
import { CLIENT_IDS, PACK_IDS } from '../base/names.ts';
import { EXIT_DONE, EXIT_REFUSED, errorCode, messageOf, Refusal } from '../base/refusal.ts';
import { commaList, type InstallFlags, requestFrom } from './flags.ts';
import { installRoot, projectRoot } from './project-root.ts';

type Flags = Pick<InstallFlags, 'yes' | 'dryRun' | 'check' | 'json'>;

function mayAsk({ yes, dryRun, check, json }: Flags): boolean {
  return !yes && !dryRun && !check && !json && process.stdout.isTTY && process.stdin.isTTY;
}

async function installCommand(dir: string, flags: InstallFlags): Promise<number> {
  const root = installRoot(dir);
  const request = requestFrom(root, flags);
  if (mayAsk(flags)) return (await import('./wizard.ts')).installWizard(root, request);
  const mode = flags.check ? 'check' : flags.dryRun ? 'dry-run' : 'write';
  return (await import('./install.ts')).runInstall(root, request, mode, flags.json === true);
}

async function removeCommand(dir: string, flags: Flags): Promise<number> {
  const root = projectRoot(dir);
  if (mayAsk(flags)) return (await import('./wizard.ts')).removeWizard(root);
  return (await import('./remove.ts')).runRemove(root, flags.dryRun === true, flags.json === true);
}

/** The program parses every flag wherever it stands, so `--dry-run remove` is as dry as `remove --dry-run`. */
function checkFlags(command: Command): void {
  const own = ['yes', 'local', ...command.options.map((option) => option.attributeName())];
  const given = command.parent?.opts() ?? {};
  const foreign = command.parent?.options.find(
    (option) => option.attributeName() in given && !own.includes(option.attributeName()),
  );
  if (foreign) throw new Refusal(`${command.name()} does not take ${foreign.long}. Add --help for the usage.`);
}

function define(command: Command, run: (dir: string, flags: InstallFlags) => Promise<number>): void {
  command
    .argument('[dir]', "the project's root folder", '.')
    .option('--json', 'print the result as JSON')
    .action(async (dir: string) => {
      checkFlags(command);
      process.exitCode = await run(dir, command.optsWithGlobals());
    });
}

function program(): Command {
  const main = new Command('create-agent-harness')
    .description('Installs a working agreement between coding agents, or upgrades the one that is there.')
    .version(PACKAGE_VERSION)
    .exitOverride()
    .showHelpAfterError('Add --help for the usage.')
    .option('-y, --yes', 'ask nothing, as without a terminal')
    .option('--preset <ids>', 'stacks to use in place of the detected ones', commaList)
    .option('--agents <ids>', `clients to set up: ${CLIENT_IDS.join(',')}`, commaList)
    .option('--with <packs>', `packs to add: ${PACK_IDS.slice(1).join(',')}`, commaList)
    .option('--without <packs>', 'packs to take out', commaList)
    .option('--name <text>', "the project's name")
    .option('--templates <dir>', "a team's own templates, over the built-in ones")
    .option('--local', 'a personal install that leaves git status clean')
    .option('--no-local', 'turn a personal install into a shared one')
    .option('--keep-mine <files>', 'settle a conflict by leaving your file as it is', commaList)
    .option('--take-new <files>', 'settle a conflict with the new lines, after a backup', commaList)
    .option('--restore <files>', 'bring back files, blocks or entries that you deleted', commaList)
    .option('--force', 'reinstall everything, profile and log included, after a backup')
    .option('--dry-run', 'show the plan with diffs; write nothing')
    .option('--check', 'exit 1 if a run would change anything or a conflict stands; write nothing');
  define(main, installCommand);
  define(main.command('detect').description('show the stacks and check commands found'), async (dir, flags) =>
    (await import('./detect.ts')).runDetect(dir, flags),
  );
  define(main.command('doctor').description('check that the setup works'), async (dir, flags) =>
    (await import('./doctor.ts')).runDoctor(dir, flags),
  );
  const remove = main
    .command('remove')
    .description('take the harness out, keeping what you wrote')
    .option('-y, --yes', 'ask nothing, as without a terminal')
    .option('--dry-run', 'show the plan with diffs; write nothing');
  define(remove, removeCommand);
  return main;
}

function fail(error: unknown): void {
  const isUsage = error instanceof CommanderError;
  process.exitCode = isUsage && error.exitCode === 0 ? EXIT_DONE : EXIT_REFUSED;
  if (process.exitCode === EXIT_DONE) return;
  const message = messageOf(error) + (isUsage || !errorCode(error) ? '' : '. Clear the cause and run again.');
  if (!isUsage) console.error(`error: ${message}`);
  if (process.argv.includes('--json')) console.log(JSON.stringify({ ok: false, error: message }, null, 2));
}

program().parseAsync().catch(fail);
