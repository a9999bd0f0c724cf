import { CLIENT_NAMES, type ClientId } from '../../base/names.ts';
import { HEADLESS } from '../../clients/headless.ts';
import type { Route } from '../../config/delegation.ts';
import { masker } from '../guard/mask.ts';
import { findSecretFiles } from '../guard/secret-index.ts';
import { findProgram } from '../process/program.ts';
import { secretFilesOf } from '../project.ts';
import { callClient, type Reply } from './call.ts';
import { explain, isUnavailable, type Outcome } from './failure.ts';
import { describeRoute } from './figures.ts';
import type { HeadlessRequest, Usage } from './headless.ts';
import { admitCall, recordCall, totalUsage } from './ledger.ts';
import type { Run } from './run.ts';

const MAX_DETAIL_CHARACTERS = 1000;

export interface Task extends Pick<HeadlessRequest, 'cwd' | 'prompt' | 'readOnly' | 'schema'> {
  /** The files that differ from when the task began. */
  changedFiles?(): string[];
  /** What is wrong with an answer, if anything. */
  faultIn?(answer: string): string | undefined;
}

/** What came of one route. Its texts are masked. */
export interface Attempt extends Route {
  outcome: Outcome;
  answer: string;
  changedFiles: string[];
  usage?: Usage;
  /** The cause of a failure, and the way out. */
  message?: string;
}

function isShellSafe({ project, notice }: Run, client: ClientId): boolean {
  // Codex's sandbox hides secret files from its shell; the others rely on our hooks.
  if (client === 'codex' || project.config.agents.includes(client)) return true;
  if (findSecretFiles(project).length === 0) return true;
  notice(
    `The guard is not installed for ${CLIENT_NAMES[client]}, so it runs without the tools that could reach a secret ` +
      `file. To lift that, add ${client} to the installer's --agents.`,
  );
  return false;
}

function noticeBilling({ notice }: Run, client: ClientId): void {
  const variable = HEADLESS[client].apiKeys.find((name) => process.env[name]);
  if (!variable) return;
  notice(`${variable} is set, so metered API billing may apply in place of a ${CLIENT_NAMES[client]} subscription.`);
}

/** A client's own success is not enough where the task says what a good result is. */
function checked(reply: Reply, { readOnly, faultIn }: Task, changedFiles: string[]): Pick<Reply, 'outcome' | 'detail'> {
  if (reply.outcome !== 'done') return reply;
  if (readOnly && changedFiles.length > 0) return { outcome: 'error', detail: 'It changed files in a read-only run.' };
  const fault = faultIn?.(reply.answer);
  return fault ? { outcome: 'bad-answer', detail: fault } : reply;
}

async function attempt(run: Run, route: Route, task: Task): Promise<Attempt> {
  const { project, category } = run;
  const { client } = route;
  if (!findProgram(client)) {
    const outcome = 'not-installed';
    return { ...route, outcome, answer: '', changedFiles: [], message: explain(client, outcome, '') };
  }
  const startedAt = new Date();
  const entry = { run: run.id, number: ++run.calls, category, ...route, startedAt: startedAt.toISOString() };
  admitCall(project, { ...entry, outcome: 'unfinished', ms: 0, filesChanged: 0 });
  noticeBilling(run, client);
  const request = {
    ...task,
    ...route,
    project,
    secrets: secretFilesOf(project),
    shellIsSafe: isShellSafe(run, client),
  };
  run.say(`Running ${describeRoute(route)}${task.readOnly ? ', read-only' : ''}.`);

  const reply = await callClient(client, request, {
    deadline: run.deadline,
    onStep: (line) => run.step(`> ${line}`),
  });
  const ms = Date.now() - startedAt.getTime();
  const { usage, model = route.model } = reply;
  const changedFiles = task.changedFiles?.() ?? [];
  const { outcome, detail } = checked(reply, task, changedFiles);
  recordCall(project.root, { ...entry, model, outcome, ms, usage, filesChanged: changedFiles.length });

  const mask = masker(project);
  const message = outcome === 'done' ? undefined : explain(client, outcome, mask(detail).slice(-MAX_DETAIL_CHARACTERS));
  return { ...route, model, outcome, answer: mask(reply.answer), changedFiles, usage, message };
}

/** Tries each route once, until one is available. The last attempt is the result. */
export async function tryRoutes(run: Run, routes: Route[], task: Task): Promise<Attempt[]> {
  const attempts: Attempt[] = [];
  for (const [index, route] of routes.entries()) {
    const result = await attempt(run, route, task);
    attempts.push(result);
    if (result.message) run.say(result.message);
    const next = routes[index + 1];
    if (!next || !isUnavailable(result.outcome)) break;
    if (result.changedFiles.length > 0) {
      run.say('It has already changed files, so no other route takes over.');
      break;
    }
    run.say(`Falling back to the next route, ${describeRoute(next)}.`);
  }
  return attempts;
}

/** A run as its caller sees it: the attempt that decided it, with the usage of them all. */
export interface RunSummary extends Attempt {
  id: string;
  category: string;
  usage: Usage;
  ms: number;
  attempts: Pick<Attempt, 'client' | 'model' | 'outcome' | 'message'>[];
}

export function summarise({ id, category, startedAt }: Run, attempts: Attempt[]): RunSummary {
  // Clients that are merely absent do not hide why an installed one failed.
  const decisive = (attempts.findLast(({ outcome }) => outcome !== 'not-installed') ?? attempts[0]) as Attempt;
  return {
    id,
    category,
    ...decisive,
    usage: totalUsage(attempts),
    ms: Date.now() - startedAt,
    attempts: attempts.map(({ client, model, outcome, message }) => ({ client, model, outcome, message })),
  };
}
