// Picks the scripts that serve as checks. What a script runs decides; its name only ranks it among the safe ones.
import type { CheckKind } from '../detection.ts';
import type { Tree } from '../tree.ts';
import { type Effects, effectsOf, isSafe } from './effects.ts';
import { WATCHES } from './hazards.ts';

export interface Choice {
  name: string;
  kind: CheckKind;
  run: string;
  effects: Effects;
  /** Lower is better. */
  rank: number;
}

export const RANK = { standard: 0, usual: 1, related: 3, unrelated: 5 };
const ONE_SHOT_PENALTY = 2;
const MAX_OF_A_KIND = 3;

/** The first match counts. */
const NAMES: [RegExp, CheckKind, number][] = [
  [/^test$/, 'test', RANK.standard],
  [/^lint$/, 'lint', RANK.standard],
  [/^build$/, 'build', RANK.standard],
  [/^type-?check$/, 'typecheck', RANK.standard],
  [
    /^(?:(?:check|test|lint)[:_-]?(?:types?|tsc?)|(?:types?|tsc?|build)[:_-]?check|tsc|types|compile)$/,
    'typecheck',
    RANK.usual,
  ],
  [/^(?:(?:format|fmt|prettier)[:_-]?check|check[:_-]?(?:format|fmt|prettier)|format|prettier)$/, 'format', RANK.usual],
  [/^(?:tests?[:_-](?:run|ci|once|unit)|unit(?:[:_-]?tests?)?|tests)$/, 'test', RANK.usual],
  [/^(?:lint[:_-](?:check|ci)|check(?:[:_-]lint)?)$/, 'lint', RANK.usual],
  [/type-?check|\b(?:types|tsc)\b/, 'typecheck', RANK.related],
  [/\b(?:format|fmt|prettier)\b/, 'format', RANK.related],
  [/lint\b/, 'lint', RANK.related],
  [/\btests?\b/, 'test', RANK.related],
  [/\bbuild\b/, 'build', RANK.related],
];

/** Scripts meant for another job, or too slow and particular to run on each change, whatever they run. */
const OTHER_JOB =
  /^(?:pre(?!ttier)|post)|(?:^|[:_-])(?:dev|start|serve|preview|watch|fix|write|update|deploy|publish|release|clean|debug|e2e|integration|smoke|live|bench\w*|perf|docs?|storybook|examples?|analy[sz]e|generate|gen|staged|changed|version)(?:$|[:_-])/;
const BY_WEIGHT: CheckKind[] = ['test', 'lint', 'typecheck', 'format'];

/** The ways to run a script, the plainest first. `separator` comes before arguments that are meant for the script. */
function forms(run: string, separator: string | undefined): string[] {
  const flags = separator === undefined ? [] : ['--run', '--watch=false', '--single-run'];
  return [...flags.map((flag) => `${run}${separator}${flag}`), `CI=true ${run}`];
}

function oneShot(
  tree: Tree,
  dir: string,
  run: string,
  separator?: string,
): { run: string; effects: Effects } | undefined {
  const effects = effectsOf(tree, { dir, script: run });
  if (isSafe(effects)) return { run, effects };
  if (effects.hazards.size !== 1 || !effects.hazards.has(WATCHES)) return undefined;
  for (const form of forms(run, separator)) {
    const changed = effectsOf(tree, { dir, script: form });
    if (isSafe(changed)) return { run: form, effects: changed };
  }
  return undefined;
}

/** The script `name`, started in `dir` by `command`, as a check. Undefined where it is unsafe or checks nothing. */
export function asCheck(
  tree: Tree,
  dir: string,
  name: string,
  command: string,
  separator?: string,
): Choice | undefined {
  if (OTHER_JOB.test(name) || !/^\w[\w:.-]*$/.test(name)) return undefined;
  const safe = oneShot(tree, dir, command, separator);
  if (!safe) return undefined;
  const { tools, opaque, endToEnd } = safe.effects;
  // Such tests need a running app, so they count only where they are part of the project's one test command.
  if (endToEnd && !(name === 'test' && dir === '.' && (tools.length || !tree.hasFile('pyproject.toml'))))
    return undefined;

  const [, named, rank = RANK.unrelated] = NAMES.find(([pattern]) => pattern.test(name)) ?? [];
  const runs = new Set(tools.flatMap(({ kinds }) => kinds));
  if (endToEnd) runs.add('test');
  // An unknown program is trusted only under a name that leaves no doubt: `format` and `types` often write.
  const isTrusted = rank <= RANK.usual && !/^(?:format|prettier|types|compile)$/.test(name);
  if (opaque && !isTrusted) return undefined;
  const heaviest = BY_WEIGHT.find((candidate) => runs.has(candidate));
  // `check` says nothing of the kind, so any known tool decides.
  const goesByName = opaque && !(name === 'check' && heaviest);
  const kind = named && (runs.has(named) || goesByName) ? named : heaviest;
  if (!kind) return undefined;
  const nameRank = kind === named || rank <= RANK.usual ? rank : RANK.unrelated;
  return { name, kind, ...safe, rank: nameRank + (safe.run === command ? 0 : ONE_SHOT_PENALTY) };
}

export function toolKeys({ tools }: Effects): string[] {
  return tools.map(({ dir, name, kinds }) => `${name} as ${kinds[0]} in ${dir}`);
}

/** The best of each kind. Where none has a usual name, a few that run different tools. */
export function bestChoices(candidates: (Choice | undefined)[]): Choice[] {
  const ranked = candidates
    .filter((choice) => choice !== undefined)
    .sort(
      (a, b) =>
        a.rank - b.rank ||
        new Set(toolKeys(b.effects)).size - new Set(toolKeys(a.effects)).size ||
        a.name.length - b.name.length,
    );
  const chosen: Choice[] = [];
  const covered = new Set<string>();
  for (const choice of ranked) {
    const rivals = chosen.filter(({ kind }) => kind === choice.kind);
    const addsTool = toolKeys(choice.effects).some((key) => !covered.has(key));
    const isWanted =
      choice.rank === RANK.standard ||
      (choice.rank < RANK.related
        ? rivals.length === 0
        : addsTool &&
          rivals.length < (choice.kind === 'build' ? 1 : MAX_OF_A_KIND) &&
          rivals.every(({ rank }) => rank >= RANK.related));
    if (!isWanted) continue;
    chosen.push(choice);
    for (const key of toolKeys(choice.effects)) covered.add(key);
  }
  return chosen;
}
