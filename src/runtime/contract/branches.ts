import { tryGit } from '../../base/git.ts';
import type { Project } from '../project.ts';

export interface Trunk {
  /** The default branch's short name. */
  name: string;
  /** Its full ref, where it exists here. */
  local?: string;
  /** The full ref of its remote copy: what that holds has been shipped. */
  upstream?: string;
}

const USUAL_NAMES = ['main', 'master', 'trunk', 'develop'];

/** A clone of a single branch says nothing of the others, and that one is most often a feature. */
function onlyBranch(root: string, branches: string[]): string | undefined {
  if (new Set(branches).size !== 1) return undefined;
  return (tryGit(root, ['config', 'remote.origin.fetch']) ?? '*').includes('*') ? branches[0] : undefined;
}

/** The default branch: the config's, the one that a remote's HEAD names, the first usual name in use, or the only one. */
export function findTrunk({ root, config }: Project): Trunk {
  const listing = tryGit(root, [
    'for-each-ref',
    '--format=%(refname) %(symref) %(upstream)',
    'refs/heads',
    'refs/remotes',
  ]);
  const refs = (listing?.split('\n') ?? []).map((line) => {
    const [ref = '', target = '', upstream = ''] = line.split(' ');
    return { ref, target, upstream, branch: ref.replace(/^refs\/(?:heads|remotes\/[^/]+)\//, '') };
  });
  const find = (full: string | undefined): (typeof refs)[number] | undefined => refs.find(({ ref }) => ref === full);
  const remotes = [
    ...refs.filter(({ ref }) => ref.startsWith('refs/remotes/origin/')),
    ...refs.filter(({ ref }) => ref.startsWith('refs/remotes/')),
  ];
  const name =
    config.gate.defaultBranch ||
    find(remotes.find(({ branch }) => branch === 'HEAD')?.target)?.branch ||
    USUAL_NAMES.find((usual) => refs.some(({ branch }) => branch === usual)) ||
    onlyBranch(
      root,
      (remotes[0] ? remotes : refs).map(({ branch }) => branch),
    ) ||
    tryGit(root, ['config', 'init.defaultBranch']) ||
    'main';
  const local = find(`refs/heads/${name}`);
  const upstream = find(local?.upstream) ?? remotes.find(({ branch }) => branch === name);
  return { name, local: local?.ref, upstream: upstream?.ref };
}

export function defaultBranch(project: Project): string {
  return findTrunk(project).name;
}
