// Turborepo and Nx: which tasks one name stands for.
import { field, keysAt, readJsonc, stringAt, stringsAt, table } from '../manifests.ts';
import { folderOf, pathIn } from '../paths.ts';
import { filesNamed } from '../survey.ts';
import type { Tree } from '../tree.ts';
import type { Task } from './task.ts';

/** Each task in a runner's config, with the tasks that it depends on. */
export type TaskGraph = Map<string, string[]>;

const taskName = (reference: string): string => reference.replace(/^.*[#^]/, '');

function graphOf(tasks: unknown): TaskGraph {
  const graph: TaskGraph = new Map();
  for (const key of keysAt(tasks)) {
    graph.set(taskName(key), [
      ...(graph.get(taskName(key)) ?? []),
      ...stringsAt(tasks, key, 'dependsOn').map(taskName),
    ]);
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

export function withDependencies(names: string[], graph: TaskGraph): string[] {
  const all = new Set(names);
  for (const name of all) for (const needed of graph.get(name) ?? []) all.add(needed);
  return [...all];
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
