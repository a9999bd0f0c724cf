import { tryGit } from '../../base/git.ts';
import type { Position } from './branch-position.ts';
import { type GitCommand, hasFlag, shortName } from './git-command.ts';
import { isDynamic, type Landing, landingOf } from './landing.ts';

const EVERY_BRANCH = /^\+?(?::|(?:refs\/heads\/)?\*(?::(?:refs\/heads\/)?\*)?)$/;

/** What a `git push` sends to the default branch, by git's rules for refspecs and `push.default`. */
export function pushLandings(command: GitCommand, { cwd, main, branch }: Position): Landing[] {
  const what = `pushes to ${main}`;
  if (hasFlag(command, /^-[a-z]*n/)) return [];
  if (hasFlag(command, /^--(?:all|branches|mirror)$/)) return [landingOf(what, cwd, main)];
  const config = (key: string): string | undefined => tryGit(cwd, [...command.settings, 'config', '--get-all', key]);
  const mode = config('push.default')?.split('\n').at(-1);
  const destinationOf = (source: string): string =>
    (mode === 'upstream' || mode === 'tracking' ? config(`branch.${source}.merge`) : undefined) ?? source;

  const [named, ...typed] = command.operands;
  const implied = (): string[] => {
    if (hasFlag(command, /^--tags$/)) return [];
    const remote = named ?? config(`branch.${branch}.remote`) ?? 'origin';
    return config(`remote.${remote}.push`)?.split('\n') ?? [mode === 'matching' ? ':' : branch];
  };
  return (typed.length > 0 ? typed : implied()).flatMap((refspec): Landing | Landing[] => {
    if (EVERY_BRANCH.test(refspec)) return landingOf(what, cwd, main);
    const [from = '', to] = refspec.replace(/^\+/, '').split(':');
    const source = from === 'HEAD' || from === '@' ? branch : shortName(from);
    const destination = shortName(to ?? destinationOf(source));
    if (isDynamic(destination) && main.startsWith(destination.split(/[$`]/)[0] as string)) {
      return landingOf(`may push to ${main}`, cwd, destination);
    }
    if (destination !== main) return [];
    if (source !== '' && !hasFlag(command, /^(?:-d|--delete)$/)) return landingOf(what, cwd, source);
    return { what: `deletes ${main} on the remote`, cwd, unknown: 'No evidence can cover that. Leave it to the user.' };
  });
}
