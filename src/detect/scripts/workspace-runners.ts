// Turborepo and Nx: which tasks one name stands for.
import { field, keysAt, readJsonc, stringAt, stringsAt, table } from '../manifests.ts';
import { membersUsedBy, type Package, workspaceMembers } from '../packages.ts';
import { folderOf, pathIn } from '../paths.ts';
import { filesNamed } from '../survey.ts';
import type { Tree } from '../tree.ts';
import type { Task } from './task.ts';

/**
 * Each task in a runner's config, with the tasks that it depends on: `build` in the same package, `^build` in that
 * package's dependencies, or `db#build` in a named one.
 */
export type TaskGraph = Map<string, string[]>;

const taskName = (reference: string): string => reference.replace(/^.*[#^]/, '');

function graphOf(tasks: unknown): TaskGraph {
  const graph: TaskGraph = new Map();
  for (const key of keysAt(tasks)) {
    graph.set(taskName(key), [...(graph.get(taskName(key)) ?? []), ...stringsAt(tasks, key, 'dependsOn')]);
  }
  return graph;
}

function turboConfig(tree: Tree, dir: string): unknown {
  const config = readJsonc(tree, pathIn(dir, 'turbo.json')) ?? readJsonc(tree, pathIn(dir, 'turbo.jsonc'));
  return field(config, 'tasks') ?? field(config, 'pipeline');
}

export function turboTasks(tree: Tree, dir: string): TaskGraph {
  return graphOf(turboConfig(tree, dir));
}

/** Turborepo runs a script of the root package only where its config has `//#name`. */
export function isTurboRootTask(tree: Tree, dir: string, name: string): boolean {
  return field(turboConfig(tree, dir), `//#${name}`) !== undefined;
}

export function nxDefaults(tree: Tree, dir: string): TaskGraph {
  return graphOf(field(readJsonc(tree, pathIn(dir, 'nx.json')), 'targetDefaults'));
}

/** The tasks and all that they need, each with the members of the workspace at `root` that it runs in. */
export function withDependencies(
  tree: Tree,
  root: string,
  graph: TaskGraph,
  start: { names: string[]; owners: Package[] },
): Map<string, Package[]> {
  const ownersOf = (needed: string, users: Package[]): Package[] => {
    if (needed.includes('#')) return workspaceMembers(tree, root).filter(({ name }) => needed.startsWith(`${name}#`));
    return needed[0] === '^' ? membersUsedBy(tree, root, users) : users;
  };
  const reached = new Map<string, Package[]>();
  const queue = start.names.map((name) => ({ name, owners: start.owners }));
  for (const { name, owners } of queue) {
    const known = new Set(reached.get(name));
    const fresh = owners.filter((owner) => !known.has(owner));
    if (reached.has(name) && fresh.length === 0) continue;
    reached.set(name, [...known, ...fresh]);
    for (const needed of graph.get(name) ?? []) queue.push({ name: taskName(needed), owners: ownersOf(needed, fresh) });
  }
  return reached;
}

/** The tool behind an Nx executor or plugin, as far as its name tells. */
const NX_TOOLS: [RegExp, string][] = [
  [/jest/, 'jest'],
  [/vitest|vite.*:test/, 'vitest'],
  [/eslint|linter/, 'eslint'],
  [/karma/, 'ng test'],
  [/playwright/, 'playwright test'],
  [/cypress/, 'cypress run'],
];

function executorCommand(executor: string, options: unknown): string {
  const flags = ['watch', 'fix'].filter((name) => field(options, name) === true).map((name) => ` --${name}`);
  return (NX_TOOLS.find(([pattern]) => pattern.test(executor))?.[1] ?? executor.replace(':', ' ')) + flags.join('');
}

/** Targets of this name in project.json files, and those that the plugins in nx.json infer. */
export function nxTargets(tree: Tree, dir: string, name: string): Task[] {
  const declared = filesNamed(tree, /^project\.json$/).flatMap((file) => {
    const target = field(readJsonc(tree, file), 'targets', name);
    const options = field(target, 'options');
    const steps = [target, options, ...[field(options, 'commands')].flat()];
    const commands = steps.flatMap((step) => (typeof step === 'string' ? step : (stringAt(step, 'command') ?? [])));
    const executor = stringAt(target, 'executor');
    const scripts = commands.length || !executor ? commands : [executorCommand(executor, options)];
    const cwd = stringAt(options, 'cwd')?.replace('{projectRoot}', folderOf(file)) ?? '.';
    return scripts.map((script) => ({ dir: pathIn(dir, cwd), script }));
  });
  const inferred = [field(readJsonc(tree, pathIn(dir, 'nx.json')), 'plugins')]
    .flat()
    .filter((plugin) => Object.values(table(field(plugin, 'options'))).includes(name))
    .map((plugin) => ({ dir, script: executorCommand(`${stringAt(plugin, 'plugin')}:${name}`, undefined) }));
  return [...declared, ...inferred];
}
