import { Refusal } from '../../base/refusal.ts';
import { type Invocation, invocations } from '../../shell/invocations.ts';
import { parseShell } from '../../shell/parse.ts';
import { programName } from '../../shell/wrappers.ts';
import type { CheckKind } from '../detection.ts';
import { pathIn } from '../paths.ts';
import type { Tree } from '../tree.ts';
import { callOf } from './calls.ts';
import { hazardByFile, hazardByVariables, hazardByWords } from './hazard-signs.ts';
import { type Hazard, hazardOf } from './hazards.ts';
import type { Task } from './task.ts';
import { END_TO_END, INCIDENTAL, kindsOf } from './tools.ts';

/** What a command does, through all the project's scripts that it calls. */
export interface Effects {
  /** Each checking tool that it runs. */
  tools: { dir: string; name: string; kinds: CheckKind[] }[];
  hazards: Set<Hazard>;
  missing: string[];
  /** It runs a program of which nothing is known. */
  opaque: boolean;
  endToEnd: boolean;
}

const MAX_DEPTH = 24;
const MAX_TASKS = 20_000;
const MAX_COMMAND_LENGTH = 2000;
const MAX_WRAPPER_WORDS = 12;
const PLACEHOLDER = /^(?:echo\b[^&;|\n]*(?:&&|;) *)?(?:exit 1|false)\s*$/;
/** Programs whose only work is to run the command in their arguments. */
const PASSES_THROUGH = /^(?:c8|nyc|coverage|node|python3?|xvfb-run|xvfb-maybe|infisical|doppler)$/;

const joined = (words: string[]): string => words.join(' ').slice(0, MAX_COMMAND_LENGTH);

/** A known command among the arguments: `jest` in `c8 jest` and in `node node_modules/jest/bin/jest.js`. */
function wrappedCommand(args: string[]): string | undefined {
  const tails = args.slice(0, MAX_WRAPPER_WORDS).map((arg, at) => {
    const name = /node_modules|(?:manage|runtests)\.py$/.test(arg) ? programName(arg).replace(/\.[cm]?js$/, '') : arg;
    return joined([name, ...args.slice(at + 1)]);
  });
  return tails.find((tail) => kindsOf(tail).length || /^(?:npm|pnpm|yarn|manage\.py) /.test(tail));
}

function hidesResult({ redirects, operator }: Invocation, next: Invocation | undefined): boolean {
  const toFile = redirects.some((redirect) => /^>>?$/.test(redirect.operator) && redirect.target.text !== '/dev/null');
  const then = next ? joined([operator ?? '', next.program, ...next.args]) : '';
  return toFile || /^(?:\|\||;) (?:true|:|exit 0)$/.test(then);
}

/** The program as the script spells it, with any path. */
function typedProgram(tree: Tree, script: string, program: string): string {
  const byName = tree.once(`words ${script}`, () => {
    const words = parseShell(script).flatMap((simple) => simple.words);
    return new Map(words.toReversed().map(({ text }) => [programName(text), text]));
  });
  return byName.get(program) ?? program;
}

export function effectsOf(tree: Tree, start: Task): Effects {
  const effects: Effects = { tools: [], hazards: new Set(), missing: [], opaque: false, endToEnd: false };
  const seen = new Set<string>();
  const add = (hazard: Hazard | undefined): unknown => hazard && effects.hazards.add(hazard);

  function addTask(current: Task, inCi: boolean, callers: string[]): void {
    const { dir, script } = current;
    const key = `${dir}\n${inCi}\n${script}`;
    if (callers.includes(key) || callers.length > MAX_DEPTH || seen.size > MAX_TASKS) {
      add('calls itself or nests too deeply');
      return;
    }
    if (seen.has(key)) return;
    seen.add(key);
    if (PLACEHOLDER.test(script)) add('is a placeholder');
    const steps = tree.once(`steps ${script}`, () => invocations(script));
    steps.forEach((step, at) => {
      const cwd = step.dirs.reduce((from, to) => (to.includes('$') ? from : pathIn(from, to)), dir);
      const ci = step.env.CI === undefined ? inCi : /^(?:true|1)$/.test(step.env.CI);
      const tasks = addStep(step, { ...current, dir: cwd }, ci, steps[at + 1]);
      for (const task of tasks) addTask(task, ci, [...callers, key]);
    });
  }

  /** Records what one command does, and returns the tasks that it hands over to. */
  function addStep(step: Invocation, { dir, script, name = '' }: Task, inCi: boolean, next?: Invocation): Task[] {
    const { program, args } = step;
    if (/^(?:echo|printf|)$/.test(program)) return [];
    // `+nightly` picks a toolchain, and stands before cargo's subcommand.
    const command = joined([program, ...args.filter((arg) => arg[0] !== '+')]);
    add(hazardOf(command, inCi));
    add(hazardByVariables(step.env));
    add(hazardByFile(command, inCi, (path) => tree.text(pathIn(dir, path)) ?? ''));

    const kinds = kindsOf(command);
    if (kinds.length) {
      effects.tools.push({ dir, name: program, kinds });
      if (!kinds.includes('build') && hidesResult(step, next)) add('hides its result');
      return [];
    }
    if (END_TO_END.test(command)) {
      effects.endToEnd = true;
      return [];
    }
    const call = callOf(tree, dir, step, typedProgram(tree, script, program));
    if (call?.missing) effects.missing.push(call.missing);
    if (call?.missing || call?.tasks.length || args.includes('--if-present')) return call?.tasks ?? [];
    if (INCIDENTAL.test(command)) return [];

    const wrapped = wrappedCommand(args);
    if (!(wrapped && PASSES_THROUGH.test(program))) {
      effects.opaque = true;
      add(hazardByWords([name, program, ...args]));
    }
    return wrapped && !call ? [{ dir, script: wrapped }] : [];
  }

  try {
    addTask(start, false, []);
  } catch (error) {
    // The tokenizer refuses text that nests past its limit.
    if (!(error instanceof Refusal)) throw error;
    add('calls itself or nests too deeply');
  }
  return effects;
}

export function isSafe({ hazards, missing }: Effects): boolean {
  return hazards.size === 0 && missing.length === 0;
}
