import { tryGit } from '../../base/git.ts';
import { invocations } from '../../shell/invocations.ts';
import { enter, type Step } from './shell-call.ts';

/** A git command without git's own options. */
export interface GitCommand {
  name: string;
  flags: string[];
  operands: string[];
  cwd: string;
  /** The `-c` settings, as arguments for `git config`. */
  settings: string[];
}

const EVERYDAY = new Set(
  (
    'add am apply bisect blame branch cat-file check-ignore checkout cherry-pick clean clone commit config describe ' +
    'diff fetch grep hash-object help init log ls-files ls-remote ls-tree merge merge-base mv pull push rebase reflog ' +
    'remote reset restore rev-list rev-parse revert rm shortlog show show-ref stash status submodule switch tag worktree'
  ).split(' '),
);
const VALUE_FLAGS: Record<string, RegExp> = {
  push: /^(?:-o|--push-option|--repo|--receive-pack|--exec)$/,
  merge: /^(?:-[msXF]|--message|--strategy|--strategy-option|--file|--into-name)$/,
  pull: /^(?:-[sXj]|--strategy|--strategy-option|--depth)$/,
  rebase: /^(?:-[sXx]|--strategy|--strategy-option|--exec|--onto)$/,
};
const REQUEST_VALUE_FLAG = /^(?:-[RbtFA]|--(?:repo|body|body-file|subject|author-email|match-head-commit))$/;
const MAX_ALIAS_DEPTH = 4;

/** The git commands that a step amounts to. Only a name that is not an everyday one is looked up as an alias. */
export function gitCommands(
  { program, args, cwd: start }: Pick<Step, 'program' | 'args' | 'cwd'>,
  depth = 0,
): GitCommand[] {
  if (program !== 'git') return [];
  const settings: string[] = [];
  let cwd = start;
  let at = 0;
  for (; args[at]?.[0] === '-'; at++) {
    const flag = args[at] as string;
    const value = /^(?:-[Cc]|--git-dir|--work-tree|--namespace)$/.test(flag) ? (args[++at] ?? '') : '';
    if (flag === '-C') cwd = enter(cwd, value);
    if (flag === '-c') settings.push(flag, value);
  }
  const [name, ...rest] = args.slice(at);
  if (!name) return [];
  const alias = !EVERYDAY.has(name) && depth < MAX_ALIAS_DEPTH && tryGit(cwd, [...settings, 'config', `alias.${name}`]);
  if (alias) {
    const steps = invocations(alias[0] === '!' ? alias.slice(1) : `git ${alias}`);
    steps.at(-1)?.args.push(...rest);
    return steps.flatMap((step) => gitCommands({ ...step, args: [...settings, ...step.args], cwd }, depth + 1));
  }
  const isValue = (index: number): boolean => VALUE_FLAGS[name]?.test(rest[index - 1] ?? '') ?? false;
  const flags = rest.filter((arg, index) => /^-./.test(arg) && !isValue(index));
  const operands = rest.filter((arg, index) => !/^-./.test(arg) && !isValue(index));
  return [{ name, flags, operands, cwd, settings }];
}

export function hasFlag({ flags }: GitCommand, pattern: RegExp): boolean {
  return flags.some((flag) => pattern.test(flag));
}

export function shortName(ref: string): string {
  return ref.replace(/^(?:refs\/)?heads\//, '');
}

export function commitOf(cwd: string, ref: string): string | undefined {
  return tryGit(cwd, ['rev-parse', '-q', '--verify', `${ref}^{commit}`]);
}

/** For a `gh` or `glab` command that merges a pull request: its pinned commit, number or branch, which may be empty. */
export function mergedRequest({ program, args }: Step): string | undefined {
  if ((program !== 'gh' && program !== 'glab') || args.includes('--disable-auto')) return undefined;
  const [group, action, selector = ''] = args.filter(
    (arg, at) => arg[0] !== '-' && !REQUEST_VALUE_FLAG.test(args[at - 1] ?? ''),
  );
  const pinned = /(?:^| )--(?:match-head-commit|sha)[ =]([\da-f]{7,})/.exec(args.join(' '))?.[1];
  if (/^(?:pr|mr) (?:merge|accept)$/.test(`${group} ${action}`)) return pinned ?? selector;
  const has = (pattern: RegExp): boolean => args.some((arg) => pattern.test(arg));
  return group === 'api' && has(/\/merge$/) && has(/PUT$/i) ? '' : undefined;
}
