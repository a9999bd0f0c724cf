import { checksIn } from '../component.ts';
import type { Check, CheckKind } from '../detection.ts';
import {
  dependencyNames,
  managerOf,
  membersUsedBy,
  type Package,
  packageAt,
  scriptCommand,
  toolCommand,
  workspaceAround,
  workspaceMembers,
} from '../packages.ts';
import { pathIn, upFrom } from '../paths.ts';
import { asCheck, bestChoices, type Choice, toolKeys } from '../scripts/choice.ts';
import { effectsOf } from '../scripts/effects.ts';
import { turboTasks } from '../scripts/workspace-runners.ts';
import type { Tree } from '../tree.ts';

/** With more members than this, one recursive command replaces a fence for each. */
const MAX_LISTED_MEMBERS = 6;
const SHARED_NAMES = ['lint', 'typecheck', 'type-check', 'check-types', 'build', 'test'];

/** A `test` script that only watches, as the tool's own one-shot command. */
function unwatchedTest(tree: Tree, own: Package, manager: string): Choice | undefined {
  const [, tool = '', args = ''] = /^(jest|vitest|mocha|ava)( [\w =./-]*)$/.exec(own.scripts.get('test') ?? '') ?? [];
  const once = args.replace(/ (?:--watch(?:All)?|watch)(?= |$)/g, '');
  if (once === args || !dependencyNames(own).includes(tool)) return undefined;
  return asCheck(tree, own.dir, 'test', toolCommand(manager, tool + once), ' ');
}

function scriptChoices(tree: Tree, own: Package, isWanted: (name: string) => boolean): Choice[] {
  const manager = managerOf(tree, own.dir);
  const separator = manager === 'npm' ? ' -- ' : ' ';
  const names = [...own.scripts.keys()].filter(isWanted);
  const chosen = bestChoices(
    names.map((name) => asCheck(tree, own.dir, name, scriptCommand(manager, name), separator)),
  );
  const lastResort =
    isWanted('test') && !chosen.some(({ kind }) => kind === 'test') && unwatchedTest(tree, own, manager);
  return lastResort ? [...chosen, lastResort] : chosen;
}

/** The command that runs a task across the workspace, where the project has a runner or very many members. */
function acrossWorkspace(tree: Tree, dir: string, name: string): string | undefined {
  const manager = managerOf(tree, dir);
  if (turboTasks(tree, dir).has(name)) return toolCommand(manager, `turbo run ${name}`);
  if (tree.hasFile(pathIn(dir, 'nx.json'))) return toolCommand(manager, `nx run-many -t ${name}`);
  if (workspaceMembers(tree, dir).filter(({ scripts }) => scripts.has(name)).length <= MAX_LISTED_MEMBERS)
    return undefined;
  if (manager === 'npm') return `npm run ${name} --workspaces --if-present`;
  if (manager === 'pnpm') return `pnpm -r run ${name}`;
  if (manager === 'bun') return `bun run --filter "*" ${name}`;
  // Yarn 1 has no form that passes over a member without the script.
  return tree.hasFile(pathIn(dir, '.yarnrc.yml')) ? `yarn workspaces foreach -A run ${name}` : undefined;
}

/** Whether the script is there and does harm. Its namesakes in the members are then no safer a guess. */
function isHarmful(tree: Tree, dir: string, name: string): boolean {
  return tree.once(`harmful ${dir} ${name}`, () => {
    const script = packageAt(tree, dir)?.scripts.get(name);
    const hazards = script === undefined ? [] : [...effectsOf(tree, { dir, script }).hazards];
    return hazards.some((hazard) => hazard !== 'is a placeholder');
  });
}

function workspaceChoices(tree: Tree, dir: string, taken: Choice[]): Choice[] {
  const candidates = SHARED_NAMES.map((name) => {
    const command = isHarmful(tree, dir, name) ? undefined : acrossWorkspace(tree, dir, name);
    const choice = command ? asCheck(tree, dir, name, command) : undefined;
    return choice?.effects.tools.length ? choice : undefined;
  });
  return bestChoices(candidates).filter(({ kind }) => !taken.some((other) => other.kind === kind));
}

/** The member's folder and those of the members that it depends on, since a change there can break it. */
function scopeOf(tree: Tree, own: Package, root: string): string[] {
  return [...new Set([own, ...membersUsedBy(tree, root, [own])])].map(({ dir }) => dir);
}

/** The checks of each package by its folder. A package adds only what the packages above it leave unchecked. */
export function packageChecks(tree: Tree, packages: Package[]): Map<string, Check[]> {
  const choices = new Map<string, Choice[]>();
  const checks = new Map<string, Check[]>();
  const reached = new Set<string>();
  for (const own of packages.toSorted((a, b) => upFrom(a.dir).length - upFrom(b.dir).length)) {
    const root = workspaceAround(tree, own.dir);
    const fromRoot = choices.get(root ?? '') ?? [];
    const coveredKinds = new Set<CheckKind>(fromRoot.map(({ kind }) => kind));
    const isWanted = (name: string): boolean =>
      root === undefined || !(fromRoot.some((choice) => choice.name === name) || isHarmful(tree, root, name));

    const scripted = scriptChoices(tree, own, isWanted).filter(({ kind, effects }) => {
      const keys = toolKeys(effects);
      return !coveredKinds.has(kind) && !(keys.length && keys.every((key) => reached.has(key)));
    });
    const chosen = root === undefined ? [...scripted, ...workspaceChoices(tree, own.dir, scripted)] : scripted;
    for (const key of chosen.flatMap(({ effects }) => toolKeys(effects))) reached.add(key);
    choices.set(own.dir, chosen);
    const scope = root === undefined || chosen.length === 0 ? undefined : scopeOf(tree, own, root);
    checks.set(
      own.dir,
      checksIn(
        own.dir,
        chosen.map(({ kind, run }) => [kind, run]),
        scope,
      ),
    );
  }
  return checks;
}
