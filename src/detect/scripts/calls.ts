import type { Invocation } from '../../shell/invocations.ts';
import { pathIn } from '../paths.ts';
import type { Tree } from '../tree.ts';
import { justRecipes } from './justfile.ts';
import { makeTargets } from './makefile.ts';
import { packageCall } from './package-calls.ts';
import type { Call, Tasks } from './task.ts';

export const TASK_RUNNERS: Record<'make' | 'just', (tree: Tree, dir: string) => Tasks | undefined> = {
  make: makeTargets,
  just: justRecipes,
};

export function runnerCall(tree: Tree, cwd: string, runner: 'make' | 'just', args: string[]): Call {
  if (args.some((arg) => /^(?:-f|--file|--justfile)/.test(arg))) return { tasks: [] };
  const at = args.indexOf('-C');
  const dir = at < 0 ? cwd : pathIn(cwd, args[at + 1] ?? '.');
  const known = TASK_RUNNERS[runner](tree, dir);
  if (!known) return { tasks: [], missing: `there is no ${runner}file in ${dir === '.' ? 'the root folder' : dir}` };

  const operands = args.filter(
    (arg, index) => !/^-|=/.test(arg) && !(runner === 'make' && /^\d+$/.test(arg)) && (at < 0 || index !== at + 1),
  );
  // just takes further words as the recipe's arguments.
  const named = runner === 'just' ? operands.slice(0, 1) : operands;
  const names = named.length ? named : [...known.keys()].filter((name) => name[0] !== '.').slice(0, 1);
  const bare = operands.length < 2 && names.find((name) => known.get(name)?.needsArguments);
  if (bare) return { tasks: [], missing: `the recipe "${bare}" needs arguments` };
  const absent = names.find((name) => !known.has(name));
  if (absent === undefined) return { tasks: names.map((name) => ({ dir, script: known.get(name)?.script ?? '' })) };
  return { tasks: [], missing: absent.includes('::') ? undefined : `the ${runner}file has no "${absent}"` };
}

function shellScriptCall(tree: Tree, dir: string, { program, args }: Invocation, typed: string): Call | undefined {
  const byShell = /^(?:(?:ba|z|da)?sh|source|\.)$/.test(program);
  const path = byShell ? args.find((arg) => arg[0] !== '-') : typed;
  if (!path || /^[/~]|[$*]|node_modules|venv/.test(path) || !(byShell || path.includes('/'))) return undefined;
  const script = tree.text(pathIn(dir, path));
  if (script === undefined) return undefined;
  const isShell = byShell || path.endsWith('.sh') || /^#!.*\b(?:ba|z|da)?sh\b/.test(script);
  return isShell ? { tasks: [{ dir, script }] } : undefined;
}

/** The project's own scripts that a command runs. `typed` is its program as written, with any path. */
export function callOf(tree: Tree, dir: string, invocation: Invocation, typed: string): Call | undefined {
  const { program, args } = invocation;
  if (program === 'make' || program === 'just') return runnerCall(tree, dir, program, args);
  if (/^(?:gradlew|mvnw)$/.test(program)) return undefined;
  return packageCall(tree, dir, invocation) ?? shellScriptCall(tree, dir, invocation, typed);
}
