import { tryGit } from '../../base/git.ts';
import { type GitCommand, gitCommands, hasFlag } from './git-command.ts';
import type { Landing } from './landing.ts';
import { isRehearsal } from './publish-commands.ts';
import type { Step } from './shell-call.ts';

/** The repository as a command will find it, after the earlier commands of its line. */
interface Position {
  cwd: string;
  /** The default branch. */
  main: string;
  branch: string;
}

const CURRENT_BRANCH =
  /(?:\$\(|`)git (?:branch --show-current|(?:rev-parse --abbrev-ref|symbolic-ref --short) HEAD)[)`]/g;
const MAKES_COMMITS = ['commit', 'merge', 'pull', 'rebase', 'cherry-pick', 'revert', 'reset', 'am'];
const RUN_ALONE =
  'An earlier command in the line makes the commit that would land. Run that first, and this by itself.';
const NAME_THE_BRANCH = 'A variable or substitution hides the branch. Write its name out.';

const shortName = (ref: string): string => ref.replace(/^(?:refs\/)?heads\//, '');
const isDynamic = (text: string): boolean => /[$`]/.test(text);

/** The first step that moves the default branch, here or on a remote, to other work. */
export function gitLandings(steps: Step[], defaultBranchIn: (cwd: string) => string | undefined): Landing[] {
  const landings: Landing[] = [];
  const switched = new Map<string, string[]>();
  /** What earlier commands leave on a branch: the working tree as it is now, or something unknown. */
  const moved = new Map<string, 'working-tree' | 'unknown'>();
  let onlyGitSoFar = true;
  let isAllStaged = false;

  for (const step of steps) {
    const commands = isRehearsal(step) ? [] : gitCommands(step);
    const merges = mergesRequest(step);
    onlyGitSoFar &&=
      ['git', 'cd', 'echo', 'cat'].includes(step.program) &&
      !step.redirects.some(({ operator }) => /^>>?$/.test(operator));
    for (const command of merges
      ? [{ name: 'request', flags: [], operands: merges, cwd: step.cwd, settings: [] }]
      : commands) {
      const { name, cwd, operands } = command;
      if (name === 'add')
        isAllStaged ||= hasFlag(command, /^(?:-A|--all)$/) ? operands.length === 0 : operands.join() === '.';
      const main =
        /^(?:push|request|checkout|switch|fetch|branch)$/.test(name) || MAKES_COMMITS.includes(name)
          ? defaultBranchIn(cwd)
          : undefined;
      if (!main) continue;
      const history = switched.get(cwd) ?? [tryGit(cwd, ['symbolic-ref', '-q', '--short', 'HEAD']) ?? 'HEAD'];
      switched.set(cwd, history);
      const position = { cwd, main, branch: history.at(-1) as string };

      const found = landingsOf(command, position).map((landing): Landing => {
        const state = landing.ref && moved.get(landing.ref);
        if (state === 'working-tree') return { ...landing, ref: undefined };
        return state ? { ...landing, unknown: RUN_ALONE } : landing;
      });
      // A push after a merge in the same line ships what that merge is judged on.
      const repeatsMerge = name === 'push' && landings.length > 0;
      landings.push(...found.filter(({ ref }) => !(repeatsMerge && ref === main)));

      if (name === 'checkout' || name === 'switch') history.push(...switchedTo(command, history));
      if (MAKES_COMMITS.includes(name)) {
        const isWorkingTree = name === 'commit' && onlyGitSoFar && moved.size === 0 && commitsAll(command, isAllStaged);
        moved.set(position.branch, isWorkingTree ? 'working-tree' : 'unknown');
      }
    }
  }
  return landings;
}

function commitsAll(command: GitCommand, isAllStaged: boolean): boolean {
  if (isAllStaged) return true;
  return (
    hasFlag(command, /^-[a-z]*a|^--all$/) &&
    tryGit(command.cwd, ['ls-files', '--others', '--exclude-standard', ':/']) === ''
  );
}

function switchedTo(command: GitCommand, history: string[]): string[] {
  const [target, ...paths] = command.operands;
  if (!target || hasFlag(command, /^--$/)) return [];
  if (hasFlag(command, /^(?:-[bBcC]|--create|--orphan)$/)) return [target];
  if (target === '-') return [history.at(-2) ?? tryGit(command.cwd, ['rev-parse', '--abbrev-ref', '@{-1}']) ?? 'HEAD'];
  const isBranch =
    paths.length === 0 && tryGit(command.cwd, ['for-each-ref', `refs/heads/${target}`, `refs/remotes/*/${target}`]);
  return isBranch || history.includes(target) ? [target] : [];
}

/** The selector, if any, of a command that merges a pull request. */
function mergesRequest(step: Step): string[] | undefined {
  const { program, args } = step;
  if ((program !== 'gh' && program !== 'glab') || isRehearsal(step) || args.includes('--disable-auto'))
    return undefined;
  const isValue = (at: number): boolean =>
    /^(?:-[RbtFA]|--repo|--body|--body-file|--subject|--match-head-commit)$/.test(args[at - 1] ?? '');
  const [group, action, ...selector] = args.filter((arg, at) => arg[0] !== '-' && !isValue(at));
  if (group === 'api')
    return args.some((arg) => /pulls\/[^/]+\/merge$/.test(arg)) && args.some((arg) => /PUT$/i.test(arg))
      ? []
      : undefined;
  return /^(?:pr|mr) (?:merge|accept)$/.test(`${group} ${action}`) ? selector : undefined;
}

function landingsOf(command: GitCommand, position: Position): Landing[] {
  const { cwd, main, branch } = position;
  const operands = command.operands.map((operand) => operand.replace(CURRENT_BRANCH, branch));
  const isMain = (ref: string): boolean =>
    new RegExp(`^(?:HEAD|@|${main.replace(/\W/g, '\\$&')})(?:[~^@{].*)?$`).test(shortName(ref));
  const isOwnHistory = (ref: string): boolean =>
    isMain(ref) ||
    (tryGit(cwd, ['remote']) ?? '')
      .split('\n')
      .some((remote) => isMain(ref.replace(/^(?:refs\/)?remotes\//, '').replace(`${remote}/`, '')));
  const merging = (refs: string[]): Landing[] =>
    refs.map((ref) => ({
      what: `merges ${ref} into ${main}`,
      cwd,
      ref,
      unknown: isDynamic(ref) ? NAME_THE_BRANCH : undefined,
    }));
  const onMain = (refs: string[]): string[] => (branch === main ? refs : []);
  const exists = (ref: string): boolean =>
    tryGit(cwd, ['rev-parse', '-q', '--verify', `${ref}^{commit}`]) !== undefined;

  switch (command.name) {
    case 'push':
      return hasFlag(command, /^-[a-z]*n/) ? [] : pushLandings({ ...command, operands }, position);
    case 'merge':
      return merging(
        onMain(operands.map((ref) => (ref === '-' ? '@{-1}' : ref))).filter(
          (ref) => ref === '@{-1}' || !isOwnHistory(ref),
        ),
      );
    case 'rebase':
      return (operands[1] ?? branch) === main ? merging(operands.slice(0, 1).filter((ref) => !isOwnHistory(ref))) : [];
    case 'pull': {
      const [remote, ...refs] = operands;
      return merging(
        onMain(refs.filter((ref) => !isMain(ref.split(':')[0] as string))).map((ref) =>
          remote === '.' ? ref : `${remote}/${ref}`,
        ),
      );
    }
    case 'fetch': {
      const pairs = operands.slice(1).map((refspec) => refspec.replace(/^\+/, '').split(':'));
      return merging(
        pairs.flatMap(([from = '', to = '']) => (shortName(to) === main && shortName(from) !== main ? from : [])),
      );
    }
    case 'branch':
      return hasFlag(command, /^(?:-f|--force)$/) && operands[0] === main && !isOwnHistory(operands[1] ?? branch)
        ? merging([operands[1] ?? branch])
        : [];
    case 'request': {
      // What the host merges is the branch as it was pushed.
      const head = operands[0] && !/^#?\d+$|:\/\//.test(operands[0]) ? operands[0] : branch;
      const ref = [`origin/${head}`, head].find(exists);
      const unknown =
        !ref || head === main ? "The request's commit is not known here. Check out its branch first." : undefined;
      return [{ what: `merges a pull request, taken to be ${head}`, cwd, ref, unknown }];
    }
    default:
      return [];
  }
}

function pushLandings(command: GitCommand, { cwd, main, branch }: Position): Landing[] {
  const what = `pushes to ${main}`;
  if (hasFlag(command, /^--(?:all|branches|mirror)$/)) return [{ what, cwd, ref: main }];
  const config = (key: string): string | undefined => tryGit(cwd, [...command.settings, 'config', '--get-all', key]);
  const mode = config('push.default')?.split('\n').at(-1);
  const destinationOf = (source: string): string =>
    (mode === 'upstream' || mode === 'tracking' ? config(`branch.${source}.merge`) : undefined) ?? source;

  let [remote, ...refspecs] = command.operands;
  if (refspecs.length === 0) {
    if (hasFlag(command, /^--tags$/)) return [];
    remote ??= config(`branch.${branch}.remote`) ?? 'origin';
    refspecs = config(`remote.${remote}.push`)?.split('\n') ?? [mode === 'matching' ? ':' : branch];
  }
  return refspecs.flatMap((refspec): Landing[] => {
    if (/^\+?:$|^\+?(?:refs\/heads\/)?\*(?::(?:refs\/heads\/)?\*)?$/.test(refspec)) return [{ what, cwd, ref: main }];
    const [typed = '', to] = refspec.replace(/^\+/, '').split(':');
    const source = typed === 'HEAD' || typed === '@' ? branch : shortName(typed);
    const destination = shortName(to ?? destinationOf(source));
    if (isDynamic(destination) && main.startsWith(destination.split(/[$`]/)[0] as string)) {
      return [{ what: `may push to ${main}`, cwd, unknown: NAME_THE_BRANCH }];
    }
    if (destination !== main) return [];
    if (source === '' || hasFlag(command, /^(?:-d|--delete)$/)) {
      return [
        { what: `deletes ${main} on the remote`, cwd, unknown: 'No evidence can cover that. Leave it to the user.' },
      ];
    }
    return [{ what, cwd, ref: source, unknown: isDynamic(source) ? NAME_THE_BRANCH : undefined }];
  });
}
