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

/** The default branch: the config's, else the one that a remote's HEAD names, else the first usual name in use. */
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
    tryGit(root, ['config', 'init.defaultBranch']) ||
    'main';
  const local = find(`refs/heads/${name}`);
  const upstream = find(local?.upstream) ?? remotes.find(({ branch }) => branch === name);
  return { name, local: local?.ref, upstream: upstream?.ref };
}

export function defaultBranch(project: Project): string {
  return findTrunk(project).name;
}
