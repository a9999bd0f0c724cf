import { Refusal } from '../../base/refusal.ts';
import { type Invocation, invocations } from '../../shell/invocations.ts';
import { parseShell } from '../../shell/parse.ts';
import { programName } from '../../shell/wrappers.ts';
import type { CheckKind } from '../detection.ts';
import { pathIn } from '../paths.ts';
import type { Tree } from '../tree.ts';
import { callOf } from './calls.ts';
import { type Hazard, hazardByFile, hazardByWords, hazardOf } from './hazards.ts';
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
const PLACEHOLDER = /^(?:echo\b[^&;|\n]*(?:&&|;) *)?(?:exit 1|false)\s*$/;
/** Programs that run the command in their arguments, which starts at the first known tool. */
const MEASURES = /^(?:c8|nyc|coverage|node|python3?|xvfb-run|xvfb-maybe|dotenv|with-env|infisical|doppler)$/;

/** The tool's own command: `jest` for `c8 jest` and for `node node_modules/jest/bin/jest.js`. */
function innerCommand({ program, args }: Invocation): string {
  const words = [program, ...args.filter((arg) => !(program === 'cargo' && arg[0] === '+'))];
  const command = words.join(' ').slice(0, MAX_COMMAND_LENGTH);
  if (!MEASURES.test(program) || kindsOf(command).length) return command;
  const tails = args.slice(0, 12).map((arg, at) => {
    const isTool = !arg.includes('/') || arg.includes('node_modules') || arg.endsWith('manage.py');
    const name = arg.includes('/') ? programName(arg).replace(/\.[cm]?js$/, '') : arg;
    return isTool ? [name, ...args.slice(at + 1)].join(' ').slice(0, MAX_COMMAND_LENGTH) : '';
  });
  return tails.find((tail) => kindsOf(tail).length || /^(?:npm|pnpm|yarn|manage\.py) /.test(tail)) ?? command;
}

function hidesResult({ redirects, operator }: Invocation, next: Invocation | undefined): boolean {
  const toFile = redirects.some((redirect) => /^>>?$/.test(redirect.operator) && redirect.target.text !== '/dev/null');
  return toFile || (operator === '||' && /^(?:true|:|exit 0)$/.test([next?.program, ...(next?.args ?? [])].join(' ')));
}

export function effectsOf(tree: Tree, start: Task): Effects {
  const effects: Effects = { tools: [], hazards: new Set(), missing: [], opaque: false, endToEnd: false };
  const seen = new Set<string>();
  const add = (hazard: Hazard | undefined): unknown => hazard && effects.hazards.add(hazard);

  function addTask({ dir, script }: Task, inCi: boolean, callers: string[]): void {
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
      const tasks = addStep(step, { dir: cwd, script }, ci, steps[at + 1]);
      for (const task of tasks) addTask(task, ci, [...callers, key]);
    });
  }

  /** Records what one command does, and returns the tasks that it hands over to. */
  function addStep(step: Invocation, { dir, script }: Task, inCi: boolean, next?: Invocation): Task[] {
    if (step.program === '') return [];
    const command = innerCommand(step);
    if (/^(?:echo|printf)$/.test(step.program)) return [];
    add(hazardOf(command, inCi));
    add(hazardByFile(command, inCi, (path) => tree.text(pathIn(dir, path)) ?? ''));
    const kinds = kindsOf(command);
    if (kinds.length) {
      effects.tools.push({ dir, name: command.split(' ')[0] ?? '', kinds });
      if (!kinds.includes('build') && hidesResult(step, next)) add('hides its result');
      return [];
    }
    if (END_TO_END.test(command)) {
      effects.endToEnd = true;
      return [];
    }
    if (MEASURES.test(step.program) && /^(?:npm|pnpm|yarn) /.test(command)) return [{ dir, script: command }];

    const words = tree.once(`words ${script}`, () => parseShell(script).flatMap((simple) => simple.words));
    const typed = words.find(({ text }) => programName(text) === step.program)?.text ?? step.program;
    const call = callOf(tree, dir, step, typed);
    if (call?.missing) effects.missing.push(call.missing);
    else if (!call?.tasks.length && !INCIDENTAL.test(command) && !step.args.includes('--if-present')) {
      effects.opaque = true;
      add(hazardByWords(command.split(' ')));
    }
    return call?.tasks ?? [];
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
