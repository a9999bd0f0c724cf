import { tryGit } from '../../base/git.ts';
import { type Position, previousBranch } from './branch-position.ts';
import { commitOf, type GitCommand, hasFlag, shortName } from './git-command.ts';
import { isDynamic, type Landing, landingOf } from './landing.ts';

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

/** The host merges a pull request's branch as it was pushed. Offline, a number tells the branch only if it was fetched. */
export function requestLanding(selector: string, { cwd, main, branch }: Position): Landing {
  const what = 'merges a pull request';
  const firstKnown = (refs: string[]): string | undefined => refs.find((ref) => commitOf(cwd, ref));
  const number = /^(?:#|.*:\/\/.*?\/(?:pull|merge_requests)\/)?(\d{1,6})(?:\/.*)?$/.exec(selector)?.[1];
  if (selector && !number && !isDynamic(selector)) {
    const ref = firstKnown([`origin/${selector}`, selector]);
    return ref ? { what, cwd, ref } : { what, cwd, unknown: `${selector} is not known here. Fetch it first.` };
  }
  const fetched = number && firstKnown([`refs/pull/${number}/head`, `origin/pr/${number}`]);
  if (fetched) return { what, cwd, ref: fetched };
  const ref = branch === main ? undefined : firstKnown([`origin/${branch}`, branch]);
  const doubt = `. Its branch is not known offline, so check that it holds what is judged here: ${ref ?? 'the working tree'}`;
  return { what: ref && !selector ? what : what + doubt, cwd, ref };
}
