import { join } from 'node:path';
import { CONFIG_FILE } from '../base/layout.ts';
import { Refusal } from '../base/refusal.ts';
import { readBytes } from '../base/text-file.ts';
import type { Advice } from '../packs/pack.ts';
import { wantedFiles } from '../packs/wanted-files.ts';
import { EXCLUDE_FILE } from '../plan/git-visibility.ts';
import type { Lock } from '../plan/lock.ts';
import type { Choice } from '../plan/outcome.ts';
import { type Plan, planUpgrade, type Survey } from '../plan/plan.ts';
import { surveyProject } from '../plan/survey.ts';
import { projectView } from '../plan/view.ts';
import type { ProjectView, Wanted } from '../plan/wanted.ts';
import { type Answers, type Settled, settleAnswers } from './answers.ts';

/** One run's answers, and its decisions about single files. A path may name a folder. */
export interface Request {
  answers?: Answers;
  force?: boolean;
  keepMine?: string[];
  takeNew?: string[];
  restore?: string[];
}

export interface InstallPlan extends Settled {
  view: ProjectView;
  /** The lock before this run; undefined on a first install. */
  lock: Lock | undefined;
  wanted: Wanted[];
  plan: Plan;
  notices: string[];
  userSteps: string[];
  firstTry: string;
}

function chooser(view: ProjectView, request: Request, wanted: Wanted[]): (path: string) => Choice {
  const matcher = (flag: string, typed: string[] = []): ((path: string) => boolean) => {
    const tests = typed.map((given) => {
      const real = view.realPath(given.replaceAll('\\', '/'));
      const test = (path: string): boolean => real === '' || `${path}/`.startsWith(`${real}/`);
      if (wanted.some(({ path }) => test(path))) return test;
      throw new Refusal(`${flag} ${given}: the harness installs no such file. Give its path from the project's root.`);
    });
    return (path) => tests.some((test) => test(path));
  };
  const keepsMine = matcher('--keep-mine', request.keepMine);
  const takesNew = matcher('--take-new', request.takeNew);
  const restores = matcher('--restore', request.restore);
  const both = wanted.find(({ path }) => keepsMine(path) && takesNew(path));
  if (both) throw new Refusal(`--keep-mine and --take-new both name ${both.path}. Pass one of them.`);
  const { force } = request;
  return (path) =>
    path === EXCLUDE_FILE
      ? { restore: true }
      : { force, keepMine: keepsMine(path), takeNew: takesNew(path), restore: force || restores(path) };
}

function ignoredNotice({ ignored = new Map(), records }: Survey, { changes }: Plan): string[] {
  const added = changes.map(({ path }) => path).filter((path) => ignored.has(path) && !records.has(path));
  if (added.length === 0) return [];
  const places = new Set(added.map((path) => path.replace(/\/.*/, '/')));
  const sources = new Set(added.map((path) => ignored.get(path)));
  return [
    `Git ignores ${added.length} of these files (${[...places].join(', ')}), so teammates will not get them ` +
      `unless they run the installer too. To share them, take the pattern out of ${[...sources].join(' and ')}.`,
  ];
}

/** Works out an install or an upgrade, and writes nothing. */
export async function planInstall(root: string, request: Request = {}): Promise<InstallPlan> {
  const view = projectView(root);
  const settled = settleAnswers(view, readBytes(join(root, CONFIG_FILE)), request.answers ?? {});
  const { config, detection, configText } = settled;
  const { files, notices, tips, userSteps, firstTry } = await wantedFiles({ config, detection, view }, request);
  const survey = surveyProject(view, files, config.local);
  const plan = planUpgrade(survey, configText, chooser(view, request, survey.wanted));
  plan.findings.push(...survey.leftOut);
  const changed = new Set(plan.changes.map(({ path }) => path));
  const due = (advice: Advice[]): string[] =>
    advice.filter(({ path }) => changed.has(view.realPath(path))).map(({ text }) => text);
  return {
    ...settled,
    view,
    lock: survey.lock,
    wanted: survey.wanted,
    plan,
    notices: [...notices, ...ignoredNotice(survey, plan), ...due(tips)],
    userSteps: due(userSteps),
    firstTry,
  };
}
