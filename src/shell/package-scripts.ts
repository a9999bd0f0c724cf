import type { Invocation } from './invocations.ts';

/** A command that may run scripts from package.json. */
export interface ScriptCall {
  /** A name may hold `*`, as npm-run-all allows. */
  names: string[];
  /** The package's folder, where a flag gives it. */
  dir?: string;
  /** It runs in the workspace's packages, not only in the nearest one. */
  workspaces: boolean;
  /** The packages that it selects there, by name, path or pattern. */
  filters: string[];
}

const NEAREST = { workspaces: false, filters: [] };
const PACKAGE_MANAGERS = new Set(['npm', 'pnpm', 'yarn', 'bun']);
const FOLDER_FLAG = /^(?:--prefix|-C|--dir|--cwd)$/;
const FILTER_FLAG = /^(?:--workspace|--filter|-F|--scope)$/;
const ALL_FLAG = /^(?:--workspaces|-ws|-r|--recursive)$/;
const OTHER_VALUE_FLAG = /^(?:--registry|--loglevel|--tag|--otp|--access|--userconfig|--from|--include|--exclude)$/;

/** A package manager's words without its flags and workspace selectors: `yarn workspace a publish` gives `publish`. */
export function packageCommand({
  program,
  args,
}: Invocation): (Omit<ScriptCall, 'names'> & { operands: string[] }) | undefined {
  if (!PACKAGE_MANAGERS.has(program)) return undefined;
  const operands: string[] = [];
  let dir: string | undefined;
  let workspaces = false;
  const filters: string[] = [];
  for (let at = 0; at < args.length && args[at] !== '--'; at++) {
    const arg = args[at] as string;
    const [flag, inline] = arg.split('=') as [string, string?];
    const isFilter = FILTER_FLAG.test(flag) || (program === 'npm' && flag === '-w');
    if (isFilter || FOLDER_FLAG.test(flag) || OTHER_VALUE_FLAG.test(flag)) {
      const value = inline ?? args[++at];
      if (FOLDER_FLAG.test(flag)) dir = value;
      else if (isFilter && value) filters.push(value);
    } else if (arg[0] !== '-') operands.push(arg);
    workspaces ||= isFilter || ALL_FLAG.test(flag);
  }
  const isSelector = program === 'yarn' && /^workspaces?$/.test(operands[0] ?? '');
  if (isSelector && operands[0] === 'workspace') filters.push(...operands.slice(1, 2));
  const skipped = !isSelector ? 0 : operands[1] === 'run' ? 1 : 2;
  return { operands: operands.slice(skipped), dir, workspaces: workspaces || isSelector, filters };
}

export function scriptCall(invocation: Invocation): ScriptCall | undefined {
  const { program, args } = invocation;
  const plain = args.filter((arg) => arg[0] !== '-');
  if (['run-s', 'run-p', 'npm-run-all', 'npm-run-all2'].includes(program)) return { names: plain, ...NEAREST };
  if (program === 'turbo' || (program === 'lerna' && plain[0] === 'run')) {
    return { names: plain.filter((name) => name !== 'run'), workspaces: true, filters: [] };
  }
  if (program === 'node' && args[0] === '--run') return { names: plain.slice(0, 1), ...NEAREST };
  if (/^npm:./.test(program)) return { names: [program.slice(4)], ...NEAREST };

  const {
    operands: [first, second],
    ...where
  } = packageCommand(invocation) ?? { ...NEAREST, operands: [] };
  if (first === 'run' || first === 'run-script') return second ? { names: [second], ...where } : undefined;
  if (first === 't') return { names: ['test'], ...where };
  // npm runs only these without `run`; the others take any word that is not a command of their own.
  const mayBeScript = first && (program !== 'npm' || ['test', 'start', 'stop', 'restart', 'version'].includes(first));
  return mayBeScript ? { names: [first], ...where } : undefined;
}
