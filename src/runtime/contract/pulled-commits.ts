import { tryGit } from '../../base/git.ts';

const MAX_REFLOG_ENTRIES = 2_000;
/** Reflog messages of the commands that make a commit, as opposed to moving a ref to one. */
const MAKES_COMMIT =
  /^(?:commit|cherry-pick|revert|am\b)|^[^:]*(?:\((?:pick|squash|fixup|reword|edit|continue)\):|: Merge made by)/;

/**
 * Of these commits, each given with its committer's address, those that came in by a pull: they were not made in
 * this clone, and a fetch brought them or none of the handoff's owners committed them.
 */
export function pulledCommits(root: string, committers: Map<string, string>, owners: string[]): Set<string> {
  if (committers.size === 0) return new Set();
  const walk = [
    'log',
    '--walk-reflogs',
    '--all',
    `-${MAX_REFLOG_ENTRIES}`,
    '--no-show-signature',
    '--format=%H %gD %gs',
  ];
  const reflog = [...(tryGit(root, walk) ?? '').matchAll(/^(\w+) (\S+)@\{(\d+)\} (.*)/gm)]
    .map(([, commit = '', ref = '', age, action = '']) => ({ commit, ref, age: Number(age), action }))
    .filter(({ commit }) => committers.has(commit));
  const madeHere = new Set(reflog.filter(({ action }) => MAKES_COMMIT.test(action)).map(({ commit }) => commit));

  // Whoever takes over a handoff fetches its commits, which are still the change.
  const fetched = (owners.length > 1 ? [] : reflog)
    .filter(({ action }) => /^(?:fetch|pull)/.test(action))
    .flatMap(({ commit, ref, age }) => tryGit(root, ['rev-list', `${ref}@{${age + 1}}..${commit}`])?.split('\n') ?? []);
  const isStranger = (address: string): boolean =>
    owners.length > 0 && !owners.some((owner) => owner.toLowerCase() === address.toLowerCase());
  const foreign = [...committers].filter(([, address]) => isStranger(address)).map(([commit]) => commit);
  return new Set([...fetched, ...foreign].filter((commit) => !madeHere.has(commit)));
}
