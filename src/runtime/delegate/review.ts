import { join } from 'node:path';
import { writeAtomically } from '../../base/atomic-file.ts';
import { HARNESS, LOCAL_DIR } from '../../base/layout.ts';
import { EXIT_DONE, EXIT_FAILED, messageOf } from '../../base/refusal.ts';
import type { Route } from '../../config/delegation.ts';
import { report } from '../command.ts';
import { CROSS_REVIEWER } from '../contract/agents.ts';
import { parseOptions } from '../contract/options.ts';
import { pickHandoff } from '../contract/ownership.ts';
import { rememberSnapshot } from '../contract/past-content.ts';
import { recordReview } from '../contract/review-record.ts';
import { fingerprint, takeSnapshot } from '../contract/snapshot.ts';
import { objects, parseVerdict, VERDICT_SCHEMA, type Verdict } from '../contract/verdict.ts';
import type { Project } from '../project.ts';
import { type Attempt, type RunSummary, summarise, tryRoutes } from './attempts.ts';
import { describeCall } from './figures.ts';
import { positiveNumber, RUN_FLAGS } from './flags.ts';
import { changeBriefs, planBrief } from './review-brief.ts';
import { checkRounds, implementersOf, reviewersFor } from './reviewers.ts';
import { type Run, refuseInDelegate, withRun } from './run.ts';

const FLAGS = { ...RUN_FLAGS, by: { type: 'string' }, plan: { type: 'string' }, brief: { type: 'boolean' } } as const;

function faultIn(answer: string): string | undefined {
  try {
    const { verdict, findings } = parseVerdict(answer);
    return verdict === 'unable'
      ? ['It was unable to review.', ...findings.map(({ summary }) => summary)].join(' ')
      : undefined;
  } catch (error) {
    return messageOf(error);
  }
}

/** One reviewer judges every part, and any part without a verdict leaves the whole without one. */
async function askReviewer(run: Run, routes: Route[], briefs: string[]): Promise<RunSummary & Partial<Verdict>> {
  const attempts: Attempt[] = [];
  const verdicts: Verdict[] = [];
  let candidates = routes;
  for (const [index, prompt] of briefs.entries()) {
    if (briefs.length > 1) run.say(`The diff is split: part ${index + 1} of ${briefs.length}.`);
    const task = { cwd: run.project.root, prompt, readOnly: true, schema: VERDICT_SCHEMA, faultIn };
    const tried = await tryRoutes(run, candidates, task);
    attempts.push(...tried);
    const last = tried.at(-1) as Attempt;
    if (last.outcome !== 'done') return summarise(run, attempts);
    verdicts.push(parseVerdict(last.answer));
    candidates = candidates.slice(tried.length - 1, tried.length);
  }
  return {
    ...summarise(run, attempts),
    verdict: verdicts.every(({ verdict }) => verdict === 'approve') ? 'approve' : 'request-changes',
    findings: verdicts.flatMap(({ findings }) => findings),
  };
}

function saveBriefs({ root }: Project, briefs: string[], json: boolean | undefined): number {
  const paths = briefs.map((text, index) => {
    const path = join(root, LOCAL_DIR, `review-brief${index > 0 ? `-${index + 1}` : ''}.md`);
    writeAtomically(path, `${text}\n`);
    return path;
  });
  report(json, { paths }, paths.join('\n'));
  return EXIT_DONE;
}

export async function reviewCommand(project: Project, args: string[]): Promise<number> {
  const values = parseOptions(args, FLAGS);
  const { plan, model, effort, json } = values;
  if (!values.brief) refuseInDelegate();
  const handoff = pickHandoff(project.root, values.id);
  const reviewers = reviewersFor(project, handoff, values.by, { model, effort });
  const timeout = positiveNumber('--timeout', values.timeout);
  const snapshot = plan === undefined ? takeSnapshot(project) : undefined;
  if (snapshot) checkRounds(project, handoff);
  const briefs = snapshot ? changeBriefs(project, snapshot, handoff) : [planBrief(project, plan as string, handoff)];
  if (values.brief) return saveBriefs(project, briefs, json);

  const { answer, changedFiles, ...result } = await withRun(project, reviewers, timeout, (run) =>
    askReviewer(run, reviewers.routes, briefs),
  );
  const { verdict, findings = [], client } = result;
  const footer = `${describeCall(result)}. Run ${result.id}.`;
  if (!verdict) {
    const wayOut = `Try another reviewer with --by, or give the ${CROSS_REVIEWER} agent the file from "${HARNESS} review --brief".`;
    report(json, { ok: false, recorded: false, ...result }, `No review. ${wayOut}\n${footer}`);
    return EXIT_FAILED;
  }

  const by = reviewers.nameOf(client);
  if (snapshot) {
    const review = { verdict: { verdict, findings }, by, recordedBy: client, id: handoff?.id };
    recordReview(project, { ...review, fingerprint: snapshot.fingerprint });
    rememberSnapshot(project.root, snapshot);
  }
  const stale = snapshot !== undefined && fingerprint(project) !== snapshot.fingerprint;
  const ok = !objects({ verdict, findings }) && !stale;
  const lines = [
    `Verdict by ${by}: ${verdict}`,
    ...findings.map(({ severity, file, line, summary }) => `  ${severity} ${file}:${line} ${summary}`),
    snapshot ? 'Recorded against the reviewed content.' : 'A review of a plan does not count for the gate.',
    ...(snapshot && !objects({ verdict, findings }) && handoff && implementersOf(project, handoff).includes(by)
      ? [`${by} is an implementer, so its approval does not open the gate. Review again without --by.`]
      : []),
    ...(stale ? ['Files changed during the review, so it is stale. Review again.'] : []),
    footer,
  ];
  report(json, { ok, recorded: snapshot !== undefined, stale, by, ...result }, lines.join('\n'));
  return ok ? EXIT_DONE : EXIT_FAILED;
}
