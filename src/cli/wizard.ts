import * as prompts from '@clack/prompts';
import { CLIENT_IDS, CLIENT_NAMES } from '../base/names.ts';
import { EXIT_DONE, EXIT_REFUSED } from '../base/refusal.ts';
import { PACKS } from '../packs/index.ts';
import type { Answers } from './answers.ts';
import { describeDetection } from './detect.ts';
import { closingLines, exitCodeOf, install, installReport } from './install.ts';
import { type InstallPlan, planInstall, type Request } from './install-plan.ts';
import { planRemove, removalLine, remove } from './remove.ts';
import { changeLines, clashLines, findingLines, type Report } from './report.ts';

class Cancelled extends Error {}

async function answer<Value>(prompt: Promise<Value | typeof prompts.CANCEL_SYMBOL>): Promise<Value> {
  const value = await prompt;
  if (prompts.isCancel(value)) throw new Cancelled();
  return value as Value;
}

async function session(title: string, steps: () => Promise<number>): Promise<number> {
  prompts.intro(title);
  try {
    return await steps();
  } catch (error) {
    if (!(error instanceof Cancelled)) throw error;
    prompts.cancel('Cancelled. Nothing was written.');
    return EXIT_REFUSED;
  }
}

/** Breaks prose between words, clear of the wizard's margin. What is indented deeper is there to be copied. */
function wrapped(lines: string[]): string {
  const width = Math.max((process.stdout.columns || 80) - 8, 40);
  const piece = new RegExp(`(?=.{${width + 1}})(.{1,${width}}\\S) +`, 'g');
  return lines
    .join('\n')
    .replace(/^( {0,2})(\S.*)$/gm, (_, indent, text) => indent + text.replace(piece, `$1\n${indent}  `));
}

function show(lines: string[]): void {
  const text = lines.join('\n').trim();
  if (text) prompts.log.message(text);
}

async function confirmChanges(report: Report, message: string): Promise<void> {
  if (report.changes.length === 0) return;
  show(changeLines(report));
  if (!(await answer(prompts.confirm({ message })))) throw new Cancelled();
}

/** Asks for the clients and the packs, unless a flag has answered. */
async function askSetup({ config }: InstallPlan, given: Answers = {}): Promise<Answers> {
  const agents =
    given.agents ??
    (await answer(
      prompts.multiselect({
        message: 'Which agents work in this project?',
        options: CLIENT_IDS.map((id) => ({ value: id, label: CLIENT_NAMES[id] })),
        initialValues: config.agents,
      }),
    ));
  if (given.with || given.without) return { ...given, agents };
  const optional = PACKS.filter(({ id }) => id !== 'core');
  const packs = await answer(
    prompts.multiselect({
      message: 'Which packs do you want besides the core?',
      options: optional.map(({ id, summary }) => ({ value: id, label: `${id}: ${summary}` })),
      initialValues: config.packs.filter((id) => id !== 'core'),
      required: false,
    }),
  );
  return { ...given, agents, with: packs, without: optional.map(({ id }) => id).filter((id) => !packs.includes(id)) };
}

/** Asks about each conflict and about what the user deleted. Enter alone leaves all as it is. */
async function askFiles({ conflicts, deleted }: Report, request: Request): Promise<Request> {
  const decided = { keepMine: [...(request.keepMine ?? [])], takeNew: [...(request.takeNew ?? [])] };
  for (const path of new Set(conflicts.map((conflict) => conflict.path))) {
    prompts.log.warn(`Conflict in ${path}`);
    show(conflicts.filter((conflict) => conflict.path === path).flatMap(clashLines));
    const side = await answer(
      prompts.select<keyof typeof decided | 'later'>({
        message: 'Which lines should stay?',
        options: [
          { value: 'later', label: 'Decide later' },
          { value: 'keepMine', label: 'Keep mine', hint: 'the file stays as it is' },
          { value: 'takeNew', label: 'Take the new ones', hint: 'your file is backed up' },
        ],
      }),
    );
    if (side !== 'later') decided[side].push(path);
  }
  if (deleted.length === 0) return { ...request, ...decided };
  const restore = await answer(
    prompts.multiselect({
      message: 'Bring back anything that you deleted?',
      options: deleted.map(({ path, message }) => ({ value: path, hint: message })),
      required: false,
    }),
  );
  return { ...request, ...decided, restore: [...(request.restore ?? []), ...restore] };
}

export function installWizard(root: string, flags: Request): Promise<number> {
  return session(`create-agent-harness ${PACKAGE_VERSION}`, async () => {
    const found = await planInstall(root, flags);
    prompts.log.info([`Project: ${found.config.name}`, ...describeDetection(found.detection)].join('\n'));
    const setup = { ...flags, answers: await askSetup(found, flags.answers) };
    const request = await askFiles(installReport(await planInstall(root, setup)), setup);
    await confirmChanges(installReport(await planInstall(root, request)), 'Make these changes?');

    const run = await install(root, request);
    show([wrapped(findingLines(run.report))]);
    prompts.outro(wrapped(closingLines(run)).replaceAll('\n', '\n   '));
    return exitCodeOf(run.report);
  });
}

export function removeWizard(root: string): Promise<number> {
  return session('create-agent-harness remove', async () => {
    await confirmChanges(planRemove(root).report, 'Remove the harness?');
    const report = await remove(root);
    show([wrapped(findingLines(report))]);
    prompts.outro(removalLine(report));
    return EXIT_DONE;
  });
}
