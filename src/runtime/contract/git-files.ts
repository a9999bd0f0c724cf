// Starting git costs a hook a third of Node's own start-up. In an ordinary checkout these answers can be read from
// git's files; wherever the setup is anything else they are undefined, and the caller asks git.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from '../../base/attempt.ts';

/** Variables that give git another repository, other settings or another author. */
const OVERRIDE = /^GIT_(?:DIR|COMMON_DIR|AUTHOR_EMAIL|CONFIG(?!_NOSYSTEM))/;
const INDIRECT_SETTING = /\[\s*(?:include|author)|worktreeConfig|\\$/im;
const USER_SECTION = /^[ \t]*\[user\]([\s\S]*?)(?=^[ \t]*\[|$(?![\s\S]))/gim;

/** Like git, this passes over a file that it cannot read. */
const textOf = (path: string): string | undefined => attempt(() => readFileSync(path, 'utf8'));

function gitFile(root: string, name: string, env: NodeJS.ProcessEnv): string | undefined {
  return Object.keys(env).some((variable) => OVERRIDE.test(variable)) ? undefined : textOf(join(root, '.git', name));
}

/** The checked-out branch and its commit, as one text that changes when either does. */
export function plainHead(root: string, env: NodeJS.ProcessEnv = process.env): string | undefined {
  const branch = /^ref: (.+)/.exec(gitFile(root, 'HEAD', env) ?? '')?.[1];
  if (!branch) return undefined;
  const packed = (): string | undefined => {
    const refs = gitFile(root, 'packed-refs', env) ?? '';
    const end = refs.indexOf(` ${branch}\n`);
    return end < 0 ? undefined : refs.slice(refs.lastIndexOf('\n', end) + 1, end);
  };
  const commit = /^[0-9a-f]{40,}/.exec(gitFile(root, branch, env) ?? packed() ?? '')?.[0];
  return commit && `${branch} ${commit}`;
}

/** Whether a merge may be waiting for its commit. */
export function mayBeMerging(root: string, env: NodeJS.ProcessEnv = process.env): boolean {
  return gitFile(root, 'HEAD', env) === undefined || gitFile(root, 'MERGE_HEAD', env) !== undefined;
}

/** `user.email`, where the user's or the repository's config states it directly. */
export function plainEmail(root: string, env: NodeJS.ProcessEnv = process.env): string | undefined {
  const local = gitFile(root, 'config', env);
  const home = env.HOME ?? env.USERPROFILE;
  if (local === undefined || !home) return undefined;
  const personal = [join(env.XDG_CONFIG_HOME || join(home, '.config'), 'git', 'config'), join(home, '.gitconfig')];
  const settings = [...personal.map((file) => textOf(file) ?? ''), local].join('\n');
  if (INDIRECT_SETTING.test(settings)) return undefined;
  const lines = [...settings.matchAll(USER_SECTION)].flatMap(([, body = '']) => body.split('\n'));
  return /^[^=]*=\s*(\w[\w.+-]*@[\w.-]*\w)\s*$/.exec(lines.findLast((line) => /^\s*email\b/i.test(line)) ?? '')?.[1];
}
