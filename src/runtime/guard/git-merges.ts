import { tryGit } from '../../base/git.ts';
import { type Position, previousBranch } from './branch-position.ts';
import { commitOf, type GitCommand, hasFlag, shortName } from './git-command.ts';
import { type Landing, landingOf } from './landing.ts';

/** What a git command brings into the local default branch, other than that branch's own history. */
export function mergeLandings(command: GitCommand, position: Position): Landing[] {
  const { cwd, main } = position;
  return mergedRefs(command, position)
    .filter((ref) => !isOwnHistory(ref, position))
    .map((ref) => landingOf(`merges ${ref} into ${main}`, cwd, ref));
}

function mergedRefs(command: GitCommand, position: Position): string[] {
  const { cwd, main, branch } = position;
  const operands = command.operands.map((operand) => (operand === '-' ? previousBranch(position) : operand));
  const [first = '', ...rest] = operands;
  const fetched = (): string[][] =>
    rest.map((refspec) => refspec.replace(/^\+/, '').split(':').map(shortName)).filter(([from]) => from !== main);
  const asFetched = ([from = '']: string[]): string => (first === '.' ? from : `${first}/${from}`);
  switch (command.name) {
    case 'merge':
      return branch === main ? operands : [];
    case 'rebase': {
      const isOntoOtherWork = first && tryGit(cwd, ['merge-base', '--is-ancestor', first, main]) === undefined;
      return (rest[0] ?? branch) === main && isOntoOtherWork ? [first] : [];
    }
    case 'pull':
      return branch === main ? fetched().map(asFetched) : [];
    case 'fetch':
      return fetched().flatMap((pair) => (pair[1] === main ? asFetched(pair) : []));
    case 'branch':
      return hasFlag(command, /^(?:-f|--force)$/) && first === main ? [rest[0] ?? branch] : [];
    default:
      return [];
  }
}

/** `main`, `origin/main`, `@{u}`, `HEAD~2` and the like. */
function isOwnHistory(ref: string, { cwd, main }: Position): boolean {
  if (ref === 'FETCH_HEAD') return commitOf(cwd, ref) === commitOf(cwd, `${main}@{upstream}`);
  const name = shortName(ref).replace(/^(?:refs\/)?remotes\/|(?:[~^]|@\{).*$/g, '');
  if (['', '@', 'HEAD', main].includes(name)) return true;
  const remotes = tryGit(cwd, ['remote'])?.split('\n') ?? [];
  return remotes.some((remote) => [remote, `${remote}/HEAD`, `${remote}/${main}`].includes(name));
}

/** The host merges a pull request's branch as it was pushed. Which branch a number means cannot be known offline. */
export function requestLanding(selector: string, { cwd, main, branch }: Position): Landing {
  const head = /^#?\d*$|:\/\//.test(selector) ? branch : selector;
  const ref = head === main ? undefined : [`origin/${head}`, head].find((name) => commitOf(cwd, name));
  if (ref) return { what: `merges a pull request, taken to be the one for ${head}`, cwd, ref };
  return { what: 'merges a pull request', cwd, unknown: 'Its commit is not known here. Check out its branch first.' };
}
