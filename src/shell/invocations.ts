import { checkNesting, parseShell } from './parse.ts';
import type { Operator, Redirect, Syntax, Word } from './syntax.ts';
import { findActions, programName, unwrap } from './wrappers.ts';

/** A program that a command line starts, seen through wrappers such as `sh -c`, `env` and `npx`. */
export interface Invocation {
  /** The base name in lower case, without `.exe` or a version. Empty for a bare redirect. */
  program: string;
  /** The program as typed, such as `./scripts/release.sh`. */
  path: string;
  args: string[];
  /** The same arguments, with what is known of their quoting. */
  words: Word[];
  env: Record<string, string>;
  redirects: Redirect[];
  operator: Operator;
  /** The changes of folder in effect: it runs in `resolve(cwd, ...dirs)`. */
  dirs: string[];
}

interface ShellState {
  dirs: string[];
  variables: Record<string, string>;
}

type Setting = Pick<Invocation, 'env' | 'redirects' | 'operator' | 'dirs'> & { input?: string };

const CHANGES_FOLDER = new Set(['cd', 'chdir', 'pushd', 'set-location', 'sl', 'push-location']);
const MAX_FOLDER_CHANGES = 64;
const MAX_VALUE_LENGTH = 4096;

export function invocations(line: string, syntax: Syntax = 'posix'): Invocation[] {
  const found: Invocation[] = [];

  function addScript(script: string, as: Syntax, outer: ShellState, depth: number): void {
    const states = new Map<number | undefined, ShellState>([[undefined, outer]]);
    const stateOf = (subshell: number[]): ShellState => {
      // A block in PowerShell shares its folder with the script around it.
      const key = as === 'posix' ? subshell.at(-1) : undefined;
      if (!states.has(key)) {
        const { dirs, variables } = stateOf(subshell.slice(0, -1));
        states.set(key, { dirs, variables: Object.create(variables) });
      }
      return states.get(key) as ShellState;
    };
    let piped: string | undefined;
    for (const { assignments, words: typed, redirects: typedRedirects, operator, subshell } of parseShell(script, as)) {
      const state = stateOf(subshell);
      const words = typed.map((word) => expanded(word, state));
      const redirects = typedRedirects.map((redirect) => ({ ...redirect, target: expanded(redirect.target, state) }));
      const program = programName(words[0]?.text ?? '');
      const here = redirects.find((redirect) => redirect.operator.startsWith('<<'));
      const input = here ? (here.body ?? here.target.text) : piped;
      const env = valuesOf(assignments);
      addCommand(words, as, { env, redirects, operator, dirs: state.dirs, input }, depth);

      const operands = words.slice(1).map(({ text }) => text);
      piped =
        operator !== '|' ? undefined : program === 'echo' ? operands.join(' ') : program === 'cat' ? input : undefined;
      if (words.length === 0 || program === 'export') remember(state, [...assignments, ...words.slice(1)]);
      else if (CHANGES_FOLDER.has(program) || program === 'popd' || program === 'pop-location') {
        const dir = operands.find((operand) => !/^(?:-.|\/d$)/i.test(operand)) ?? '~';
        const goesBack = dir === '-' || !CHANGES_FOLDER.has(program);
        state.dirs = goesBack ? state.dirs.slice(0, -1) : [...state.dirs, dir].slice(-MAX_FOLDER_CHANGES);
      }
    }
  }

  function addCommand(all: Word[], as: Syntax, { input, ...setting }: Setting, depth: number): void {
    checkNesting(depth);
    const [first, ...words] = all;
    if (!first && setting.redirects.length === 0) return;
    const program = programName(first?.text ?? '');
    const inner = unwrap(program, words, as, input);
    if (!inner)
      found.push({ program, path: first?.text ?? '', args: words.map(({ text }) => text), words, ...setting });
    else if ('script' in inner) {
      addScript(inner.script, inner.syntax, { dirs: setting.dirs, variables: Object.create(null) }, depth + 1);
      addCommand([], as, setting, depth);
    } else {
      const start = inner.words.findIndex(({ text }) => !/^\w+=/.test(text));
      const env = { ...setting.env, ...valuesOf(inner.words.slice(0, start)) };
      const dirs = inner.dir ? [...setting.dirs, inner.dir] : setting.dirs;
      addCommand(start < 0 ? [] : inner.words.slice(start), as, { ...setting, env, dirs, input }, depth + 1);
    }
    if (program !== 'find') return;
    for (const action of findActions(words)) addCommand(action, as, { ...setting, redirects: [] }, depth + 1);
  }

  addScript(line, syntax, { dirs: [], variables: Object.create(null) }, 0);
  return found;
}

function valuesOf(assignments: Word[]): Record<string, string> {
  return Object.fromEntries(assignments.map(({ text }) => text.split(/=(.*)/s, 2)));
}

function remember(state: ShellState, assignments: Word[]): void {
  for (const assignment of assignments) {
    const word = expanded(assignment, state);
    const [name, value] = word.text.split(/=(.*)/s, 2) as [string, string?];
    if (value !== undefined && !word.dynamic && value.length <= MAX_VALUE_LENGTH) state.variables[name] = value;
    else delete state.variables[name];
  }
}

/** Fills in the variables that the same line set to plain text: `b=main; git push origin $b`. */
function expanded(word: Word, { variables }: ShellState): Word {
  if (!word.dynamic) return word;
  const text = word.text.replace(/\$(?:\{(\w+)\}|(?:env:)?(\w+))/g, (typed, a, b) => variables[a ?? b] ?? typed);
  return text === word.text ? word : { ...word, text, dynamic: /[$`]/.test(text) };
}
