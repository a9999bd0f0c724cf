import { type Component, checksIn } from './component.ts';
import type { Check, CheckKind } from './detection.ts';
import { isWithin } from './paths.ts';
import { TASK_RUNNERS } from './scripts/calls.ts';
import { asCheck, bestChoices, type Choice, RANK, toolKeys } from './scripts/choice.ts';
import { effectsOf } from './scripts/effects.ts';
import type { Tree } from './tree.ts';

/** These have no scripts or wrapper of their own, so a Makefile or justfile is where their projects keep commands. */
const WITHOUT_SCRIPTS = new Set(['python', 'go', 'rust']);

/** A target that runs an unknown program counts only for a kind of check that nothing else gives. */
function runnerChoices(tree: Tree, dir: string, isUnchecked: (kind: CheckKind) => boolean): Choice[] {
  const candidates = Object.entries(TASK_RUNNERS).flatMap(([runner, read]) =>
    [...(read(tree, dir)?.keys() ?? [])].map((name) => asCheck(tree, dir, name, `${runner} ${name}`)),
  );
  return bestChoices(
    candidates.filter(
      (choice) => choice && choice.rank <= RANK.usual && (!choice.effects.opaque || isUnchecked(choice.kind)),
    ),
  );
}

/** A target that calls bare `pytest` needs an activated environment, which `uv run pytest` does not. */
function leavesEnvironmentOut(tree: Tree, dir: string, { run }: Check): boolean {
  const manager = /^(\w+) run /.exec(run)?.[1];
  const scripts = Object.values(TASK_RUNNERS).flatMap((read) => [...(read(tree, dir)?.values() ?? [])]);
  return manager !== undefined && !scripts.some(({ script }) => script.includes(`${manager} run`));
}

/** The components' checks, with the project's make targets and just recipes in place of the tools that they run. */
export function withRunnerChecks(tree: Tree, components: Component[]): Check[] {
  const keysOf = ({ dir, run }: Check): string[] =>
    tree.once(`keys ${dir} ${run}`, () => toolKeys(effectsOf(tree, { dir, script: run })));
  const replaceable = new Set(
    components.filter(({ ecosystem }) => WITHOUT_SCRIPTS.has(ecosystem)).flatMap(({ checks }) => checks),
  );
  let checks = components.flatMap((component) => component.checks);
  const hasOtherChecks = checks.length > 0;

  for (const dir of new Set(['.', ...components.map((component) => component.dir)])) {
    const checksOf = (kind: CheckKind): Check[] =>
      checks.filter((check) => check.kind === kind && isWithin(check.dir, dir));
    const isUnchecked = (kind: CheckKind): boolean => checksOf(kind).length === 0;
    for (const { kind, run, effects, rank } of runnerChoices(tree, dir, isUnchecked)) {
      const keys = toolKeys(effects);
      const overlaps = (check: Check): boolean => keysOf(check).some((key) => keys.includes(key));
      const replaced = checks.filter((check) => replaceable.has(check) && overlaps(check));
      // A build of a Go or Rust program leaves binaries behind, and its tests compile it anyway.
      const isNewKind = isUnchecked(kind) && !(kind === 'build' && hasOtherChecks);
      const isOtherSuite =
        kind === 'test' && !checksOf(kind).some((check) => replaceable.has(check) || overlaps(check));
      const isPartOfSuite = kind === 'test' && rank !== RANK.standard;
      const isWanted = replaced.length
        ? !isPartOfSuite && !replaced.some((check) => leavesEnvironmentOut(tree, dir, check))
        : isNewKind || isOtherSuite;
      if (!isWanted) continue;
      checks = [...checks.filter((check) => !replaced.includes(check)), ...checksIn(dir, [[kind, run]])];
    }
  }
  return checks;
}
