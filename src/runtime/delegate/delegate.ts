import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { HARNESS, LOG_FILE } from '../../base/layout.ts';
import { EXIT_DONE, EXIT_FAILED, messageOf, Refusal } from '../../base/refusal.ts';
import { readInput, report } from '../command.ts';
import type { Handoff } from '../contract/handoff.ts';
import { addImplementer } from '../contract/handoff-edits.ts';
import { parseOptions } from '../contract/options.ts';
import { pickHandoff } from '../contract/ownership.ts';
import { boundsMatcher, isBookkeeping } from '../contract/scope.ts';
import { listed } from '../contract/wording.ts';
import type { Project } from '../project.ts';
import { type Attempt, type RunSummary, summarise, tryRoutes } from './attempts.ts';
import { describeCall } from './figures.ts';
import { positiveNumber, RUN_FLAGS } from './flags.ts';
import { handoffForModel } from './handoff-context.ts';
import { namedClient, routingFor } from './routes.ts';
import { type Run, refuseInDelegate, withRun } from './run.ts';
import { inCheckout, inWorktree, type Settlement, type Workplace } from './workplace.ts';

const MAX_BRIEF_BYTES = 2 * 1024 * 1024;

const FLAGS = {
  ...RUN_FLAGS,
  category: { type: 'string' },
  to: { type: 'string' },
  'read-only': { type: 'boolean' },
  worktree: { type: 'boolean' },
} as const;

interface Result extends Omit<RunSummary, 'outcome'>, Settlement {
  ok: boolean;
  outcome: RunSummary['outcome'] | 'conflict';
  /** Changed files that the handoff does not allow. */
  outsideScope: string[];
}

function readBrief(): string {
  const brief = readInput();
  if (!brief.trim()) throw new Refusal(`There is no brief. Pass it on standard input: ${HARNESS} delegate < brief.md`);
  if (brief.includes('\0')) throw new Refusal('The brief is binary or UTF-16. Save it as UTF-8 text.');
  if (Buffer.byteLength(brief) > MAX_BRIEF_BYTES) {
    throw new Refusal('The brief is larger than 2 MiB. Name files for the delegate to read in place of their text.');
  }
  return brief;
}

/** Our words come first: a prompt that starts with a slash would be taken for one of the client's commands. */
function promptFor(brief: string, readOnly: boolean, handoff: string | undefined): string {
  const duty = readOnly
    ? 'Change no files. Answer the brief, and name the files or sources that the answer rests on.'
    : `Leave your changes uncommitted and ${LOG_FILE} as it is. End with what you changed, what you checked and what is left.`;
  return [
    `Another agent has delegated this task to you. Nobody can answer questions, and you cannot delegate further. ${duty}`,
    ...(handoff ? ['# The open handoff', handoff] : []),
    '# The brief',
    brief,
  ].join('\n\n');
}

/** A client whose hooks the user has not approved is not held to the scope while it works. */
function strays({ root }: Project, handoff: Handoff, paths: string[]): string[] {
  const allows = boundsMatcher(handoff);
  return paths.filter(
    (path) => !isBookkeeping(path) && !allows({ path, status: existsSync(join(root, path)) ? 'modified' : 'deleted' }),
  );
}

/** The answer must reach the caller even where the handoff has gone meanwhile, as after a change of branch. */
function credit({ project, say }: Run, { id }: Handoff, { client }: RunSummary): void {
  try {
    addImplementer(project, id, client);
  } catch (error) {
    say(`${client} could not be recorded as an implementer. ${messageOf(error)}`);
  }
}

function describe(result: Result): string {
  const { id, answer, changedFiles, outsideScope, worktree, conflicts, leftovers, changedMeanwhile } = result;
  return [
    answer && `${answer.trimEnd()}\n\n---`,
    conflicts && `Conflict in ${listed(conflicts)}. Nothing was merged.`,
    changedMeanwhile
      ? `These files changed during the read-only run. Check them unless you or another agent wrote them: ${listed(changedMeanwhile)}`
      : `Changed files: ${listed(changedFiles) || 'none'}`,
    outsideScope.length > 0 && `Outside the handoff's scope, which keeps the gate shut: ${listed(outsideScope)}`,
    worktree &&
      `The unmerged work is kept in ${worktree}. See it with "git -C ${worktree} status"; ` +
        `once you have what you need, run: git worktree remove --force ${worktree}`,
    leftovers && `Files that it wrote and that are not merged (ignored, secret, the log) are kept in ${leftovers}`,
    `${describeCall(result)}. Run ${id}.`,
  ]
    .filter(Boolean)
    .join('\n');
}

/** Closes the workplace also where a refusal, such as the daily cap, ends the run. */
async function workIn(workplace: Workplace, work: () => Promise<Attempt[]>): Promise<[Attempt[], Settlement]> {
  const attempts = await work().catch((error: unknown) => {
    workplace.close(false);
    throw error;
  });
  return [attempts, workplace.close(attempts.at(-1)?.outcome === 'done')];
}

export async function delegateCommand(project: Project, args: string[]): Promise<number> {
  refuseInDelegate();
  const values = parseOptions(args, FLAGS);
  const { category, to, model, effort, 'read-only': readOnly = false } = values;
  const client = to === undefined ? undefined : namedClient('--to', to);
  const routing = routingFor(project, { category, client, model, effort });
  const timeout = positiveNumber('--timeout', values.timeout);
  const handoff = pickHandoff(project.root, values.id);
  const prompt = promptFor(readBrief(), readOnly, handoff && handoffForModel(project, handoff));

  const result = await withRun(project, routing, timeout, async (run): Promise<Result> => {
    const workplace = values.worktree ? inWorktree(run) : inCheckout(project, readOnly);
    const { cwd, changedFiles } = workplace;
    const task = { cwd, prompt, readOnly, changedFiles };
    const [attempts, settlement] = await workIn(workplace, () => tryRoutes(run, routing.routes, task));
    const summary = summarise(run, attempts);
    if (handoff && summary.changedFiles.length > 0) credit(run, handoff, summary);
    const outcome = settlement.conflicts ? 'conflict' : summary.outcome;
    const outsideScope = handoff && !settlement.worktree ? strays(project, handoff, summary.changedFiles) : [];
    return { ok: outcome === 'done', ...summary, ...settlement, outcome, outsideScope };
  });
  report(values.json, result, describe(result));
  return result.ok ? EXIT_DONE : EXIT_FAILED;
}
