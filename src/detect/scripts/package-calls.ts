import { globMatcher } from '../../base/globs.ts';
import type { Invocation } from '../../shell/invocations.ts';
import { packageCommand, scriptCall } from '../../shell/package-scripts.ts';
import { dependencyNames, nearestPackage, type Package, workspaceAround, workspaceMembers } from '../packages.ts';
import { nameOf, pathIn, seenFrom } from '../paths.ts';
import type { Tree } from '../tree.ts';
import type { Call, Task } from './task.ts';
import { isTurboRootTask, nxDefaults, nxTargets, turboTasks, withDependencies } from './workspace-runners.ts';

function scriptsNamed({ scripts }: Package, name: string): string[] {
  // pnpm takes /a pattern/. Only its plain start is used, which may find more scripts but never fewer.
  const prefix = /^\/\^?([\w:-]*(?![^|]*\|))?.*\/$/.exec(name);
  if (prefix) return [...scripts.keys()].filter((key) => key.includes(prefix[1] ?? ''));
  if (!/[*{!]/.test(name)) return scripts.has(name) ? [name] : [];
  // npm-run-all treats the colons in a name as a glob treats slashes, and `!(a|b)` as any other word.
  const matcher = (glob: string): ((path: string) => boolean) => globMatcher([glob.replaceAll(':', '/')], false);
  const matches = matcher(name.replace(/!\(.*\)/, '*'));
  const isLeftOut = matcher(name.replace(/!\((.*)\)/, (_, words: string) => `{${words.replaceAll('|', ',')},}`));
  return [...scripts.keys()].filter((key) => {
    const path = key.replaceAll(':', '/');
    return matches(path) && !name.startsWith(`${key}:`) && !(name.includes('!(') && isLeftOut(path));
  });
}

/** `call` is a script's name or pattern, with any arguments after it. */
function scriptTasks(owner: Package, call: string, passedOn: string[]): Task[] {
  const [name = '', ...own] = call.split(' ');
  const args = [...own.filter((arg) => arg !== '--'), ...passedOn].map((arg) => ` ${JSON.stringify(arg)}`).join('');
  return scriptsNamed(owner, name).flatMap((key) =>
    [owner.scripts.get(`pre${key}`), owner.scripts.get(key) + args, owner.scripts.get(`post${key}`)].flatMap(
      (script) => (script ? { dir: owner.dir, script, name: key } : []),
    ),
  );
}

/** The members that a command's filters pick. A filter that is not a plain name, path or glob picks them all. */
function selected(members: Package[], root: string, invocation: Invocation): Package[] {
  // Turborepo and Lerna spell their filters as pnpm does.
  const { filters } = packageCommand(invocation) ??
    packageCommand({ ...invocation, program: 'pnpm' }) ?? { filters: [] };
  if (filters.some((filter) => /\.\.\.|[[{$]/.test(filter))) return members;
  const picks = (globs: string[]): ((member: Package) => boolean) => {
    const matches = globMatcher(globs, false);
    return ({ name = '', dir }) => [name, nameOf(name), seenFrom(root, dir)].some(matches);
  };
  const wanted = filters.filter((filter) => filter[0] !== '!');
  const isLeftOut = picks(filters.filter((filter) => filter[0] === '!').map((filter) => filter.slice(1)));
  return (wanted.length ? members.filter(picks(wanted)) : members).filter((member) => !isLeftOut(member));
}

function argumentsPassedOn({ program, args }: Invocation, name = ''): string[] {
  if (args.includes('--')) return args.slice(args.indexOf('--') + 1);
  return ['pnpm', 'yarn', 'bun'].includes(program) && args.includes(name) ? args.slice(args.indexOf(name) + 1) : [];
}

function nxCall(tree: Tree, root: string, { args }: Invocation): Call {
  const line = args.join(' ');
  const listed = /(?:^| )(?:-t|--targets?)[= ]((?:[^-\s]\S* ?)+)/.exec(line)?.[1]?.trim().split(/[ ,]/);
  const names = listed ?? [args[0] === 'run' ? (args[1] ?? '').replace(/^[^:]*:/, '') : (args[0] ?? '')];
  const flags = args.filter((arg) => /^--(?:run|watch)/.test(arg));
  // Nx finds dependencies in imports, so any member may be upstream.
  const tasks = [...withDependencies(tree, root, nxDefaults(tree, root), { names, owners: [] }).keys()].flatMap(
    (name) => [
      ...workspaceMembers(tree, root).flatMap((member) => scriptTasks(member, name, flags)),
      ...nxTargets(tree, root, name),
    ],
  );
  return { tasks };
}

/** The package scripts that a command runs. Undefined where it is not that kind of command. */
export function packageCall(tree: Tree, cwd: string, invocation: Invocation): Call | undefined {
  const { program, args } = invocation;
  if (program === 'nx') return nxCall(tree, workspaceAround(tree, cwd) ?? cwd, invocation);
  const call = scriptCall(invocation);
  if (!call || (program === 'bun' && /^(?:test|build)$/.test(args[0] ?? ''))) return undefined;

  const dir = pathIn(cwd, call.dir ?? '.');
  const nearest = nearestPackage(tree, dir);
  const root = workspaceAround(tree, dir) ?? nearest?.dir ?? dir;
  const here = program === 'pnpm' && args.includes('-w') ? nearestPackage(tree, root) : nearest;
  const members = workspaceMembers(tree, root);
  const isTurbo = program === 'turbo';
  const passedOn = argumentsPassedOn(invocation, call.names[0]);
  const owners = call.workspaces && members.length ? selected(members, root, invocation) : here ? [here] : [];
  const graph = isTurbo ? turboTasks(tree, root) : new Map();
  const tasks = [...withDependencies(tree, root, graph, { names: call.names, owners })].flatMap(([name, reached]) => {
    const rootOwner = isTurbo && here && isTurboRootTask(tree, root, name) ? [here] : [];
    return [...reached, ...rootOwner].flatMap((owner) =>
      scriptTasks(owner, name, call.names.includes(name) ? passedOn : []),
    );
  });
  if (tasks.length || args.includes('--if-present')) return { tasks };

  // pnpm, Yarn and Bun run an installed tool or a file where no script has the name.
  const [name = ''] = call.names;
  const isTool =
    /^(?:pnpm|yarn|bun)$/.test(program) && (!looksLikeScript(name) || (here && dependencyNames(here).includes(name)));
  if (!isTool)
    return {
      tasks,
      missing: `${call.workspaces ? 'no workspace package has a' : `${here?.file ?? 'package.json'} has no`} script "${name}"`,
    };
  const script = args
    .slice(args.indexOf(name))
    .map((arg) => JSON.stringify(arg))
    .join(' ');
  return { tasks: owners.map((owner) => ({ dir: owner.dir, script })) };
}

function looksLikeScript(name: string): boolean {
  return /^(?:test|lint|build|check|format|type-?check|verify|validate)(?:$|-)|:/.test(name);
}
