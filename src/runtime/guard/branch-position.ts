import { tryGit } from '../../base/git.ts';
import { type GitCommand, hasFlag } from './git-command.ts';

/** A checkout as a command will find it, after the earlier commands of its line. */
export interface Position {
  cwd: string;
  /** The default branch. */
  main: string;
  branch: string;
  previous?: string;
  /** Branches that have gained commits: of the working tree as it is now, or of content that cannot be known. */
  moved: Map<string, 'working-tree' | 'unknown'>;
  isAllStaged: boolean;
  /** Some command may have changed files. */
  isTouched: boolean;
}

const MAKES_COMMITS = ['commit', 'merge', 'pull', 'rebase', 'cherry-pick', 'revert', 'reset', 'am'];
const KEEPS_FILES = ['add', 'commit', 'status', 'diff', 'log', 'fetch', 'push', 'tag', 'branch'];

export function positionIn(cwd: string, main: string): Position {
  const branch = tryGit(cwd, ['symbolic-ref', '-q', 'HEAD'])?.replace('refs/heads/', '') ?? 'HEAD';
  return { cwd, main, branch, moved: new Map(), isAllStaged: false, isTouched: false };
}

export function previousBranch({ cwd, previous }: Position): string {
  return previous ?? tryGit(cwd, ['rev-parse', '--abbrev-ref', '@{-1}']) ?? 'HEAD';
}

/** Moves the position past one command. */
export function advance(position: Position, command: GitCommand): void {
  const { name, operands } = command;
  if (name === 'add') {
    position.isAllStaged ||= operands.length === 0 ? hasFlag(command, /^(?:-A|--all)$/) : operands.join() === '.';
  } else if (name === 'checkout' || name === 'switch') {
    const branch = switchedTo(position, command);
    if (branch) Object.assign(position, { branch, previous: position.branch });
  } else if (MAKES_COMMITS.includes(name)) {
    const isWorkingTree = name === 'commit' && !position.isTouched && commitsAll(position, command);
    position.moved.set(position.branch, isWorkingTree ? 'working-tree' : 'unknown');
  }
  position.isTouched ||= !KEEPS_FILES.includes(name);
}

function commitsAll({ cwd, isAllStaged }: Position, command: GitCommand): boolean {
  if (isAllStaged) return true;
  const untracked = ['ls-files', '--others', '--exclude-standard', ':/'];
  return hasFlag(command, /^-[a-z]*a|^--all$/) && tryGit(cwd, untracked) === '';
}

function switchedTo(position: Position, command: GitCommand): string | undefined {
  const [target, ...paths] = command.operands;
  if (!target || hasFlag(command, /^--$/)) return undefined;
  if (hasFlag(command, /^(?:-q?[bBcC]|--create|--orphan)$/) || target === position.previous) return target;
  if (target === '-') return previousBranch(position);
  const refs = ['for-each-ref', `refs/heads/${target}`, `refs/remotes/*/${target}`];
  return paths.length === 0 && tryGit(position.cwd, refs) ? target : undefined;
}
