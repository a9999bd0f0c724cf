// JavaScript packages, their workspaces and their package managers.
import { cleanGlob, globMatcher } from '../base/globs.ts';
import { field, keysAt, readJsonFile, readYaml, stringAt, stringsAt } from './manifests.ts';
import { pathIn, seenFrom, upFrom } from './paths.ts';
import { isShared, type Tree } from './tree.ts';

export interface Package {
  dir: string;
  file: string;
  /** Undefined where the file is broken. */
  manifest: unknown;
  name?: string;
  scripts: Map<string, string>;
}

const MAX_GLOB_DEPTH = 4;

// In order: a stray package-lock.json is the most common leftover.
const SIGNS_OF_MANAGER = [
  ['pnpm-lock.yaml', 'pnpm'],
  ['bun.lock', 'bun'],
  ['bun.lockb', 'bun'],
  ['yarn.lock', 'yarn'],
  ['package-lock.json', 'npm'],
  ['npm-shrinkwrap.json', 'npm'],
  ['pnpm-workspace.yaml', 'pnpm'],
  ['.yarnrc.yml', 'yarn'],
  ['bunfig.toml', 'bun'],
] as const;

export function packageAt(tree: Tree, dir: string): Package | undefined {
  return tree.once(`package ${dir}`, () => {
    const file = pathIn(dir, 'package.json');
    if (!tree.hasFile(file)) return undefined;
    const manifest = readJsonFile(tree, file);
    const scripts = keysAt(manifest, 'scripts').map(
      (name) => [name, stringAt(manifest, 'scripts', name) ?? ''] as const,
    );
    return { dir, file, manifest, name: stringAt(manifest, 'name'), scripts: new Map(scripts) };
  });
}

export function nearestPackage(tree: Tree, dir: string): Package | undefined {
  const home = upFrom(dir).find((folder) => packageAt(tree, folder));
  return home === undefined ? undefined : packageAt(tree, home);
}

export function dependencyNames({ manifest }: Package): string[] {
  return [...keysAt(manifest, 'dependencies'), ...keysAt(manifest, 'devDependencies')];
}

/** The package manager that the folder itself names or has a file of. */
export function ownManager(tree: Tree, dir: string): string | undefined {
  const manifest = packageAt(tree, dir)?.manifest;
  const [engine] = [field(manifest, 'devEngines', 'packageManager')].flat();
  const named = stringAt(manifest, 'packageManager') ?? stringAt(engine, 'name') ?? '';
  return (
    /^\^?(npm|pnpm|yarn|bun)(?:@|$)/.exec(named)?.[1] ??
    SIGNS_OF_MANAGER.find(([file]) => isShared(tree, pathIn(dir, file)))?.[1]
  );
}

export function managerOf(tree: Tree, dir: string): string {
  const from = workspaceAround(tree, dir) ?? dir;
  return (
    upFrom(from).reduce<string | undefined>((found, folder) => found ?? ownManager(tree, folder), undefined) ?? 'npm'
  );
}

function foldersMatching(tree: Tree, dir: string, [part, ...rest]: string[], depth = 0): string[] {
  if (part === undefined) return [dir];
  const children = tree.list(dir).folders.filter((name) => name !== 'node_modules');
  if (part !== '**') {
    const matches = globMatcher([part], false);
    return children.filter(matches).flatMap((name) => foldersMatching(tree, pathIn(dir, name), rest, depth));
  }
  const deeper = (depth < MAX_GLOB_DEPTH ? children : [])
    .filter((name) => !/^(?:\..*|dist|build|out)$/.test(name) && !(name === 'src' && depth > 0 && packageAt(tree, dir)))
    .flatMap((name) => foldersMatching(tree, pathIn(dir, name), [part, ...rest], depth + 1));
  return [...foldersMatching(tree, dir, rest, depth), ...deeper];
}

/** The members of the workspace whose root is `dir`, examples included, since its scripts run them too. */
export function workspaceMembers(tree: Tree, dir: string): Package[] {
  return tree.once(`members ${dir}`, () => {
    const manifest = packageAt(tree, dir)?.manifest;
    const globs = [
      ...stringsAt(readYaml(tree, pathIn(dir, 'pnpm-workspace.yaml')), 'packages'),
      ...stringsAt(manifest, 'workspaces'),
      ...stringsAt(manifest, 'workspaces', 'packages'),
    ];
    const lerna = readJsonFile(tree, pathIn(dir, 'lerna.json'));
    if (lerna && globs.length === 0) globs.push(...stringsAt(field(lerna, 'packages') ?? 'packages/*'));
    const isLeftOut = globMatcher(
      globs.filter((glob) => glob[0] === '!').map((glob) => glob.slice(1)),
      false,
    );
    const folders = globs
      .filter((glob) => glob[0] !== '!' && !/^\.\/?$/.test(glob))
      .flatMap((glob) => foldersMatching(tree, dir, cleanGlob(glob).split('/')));
    return [...new Set(folders)]
      .filter((folder) => folder !== dir && !isLeftOut(seenFrom(dir, folder)) && !tree.isIgnored(folder))
      .sort()
      .flatMap((folder) => packageAt(tree, folder) ?? []);
  });
}

/** The members that these packages depend on, directly or through others. */
export function membersUsedBy(tree: Tree, root: string, users: Package[]): Package[] {
  const byName = tree.once(
    `names ${root}`,
    () => new Map(workspaceMembers(tree, root).map((member) => [member.name, member])),
  );
  const usedBy = (user: Package): Package[] => dependencyNames(user).flatMap((name) => byName.get(name) ?? []);
  const used = new Set(users.flatMap(usedBy));
  for (const member of used) for (const next of usedBy(member)) used.add(next);
  return [...used];
}

/** The root of the workspace that has this folder as a member. */
export function workspaceAround(tree: Tree, dir: string): string | undefined {
  return upFrom(dir)
    .slice(1)
    .find((root) => workspaceMembers(tree, root).some((member) => member.dir === dir));
}

export function scriptCommand(manager: string, name: string): string {
  // `bun test` is Bun's own runner, and pnpm and Yarn have commands such as `check` and `ci` of their own.
  const isShort = manager === 'npm' ? /^(?:test|start)$/ : /^(?:(?:test|lint|build|type-?check|dev|start)$|.*:)/;
  return `${manager} ${manager !== 'bun' && isShort.test(name) ? '' : 'run '}${name}`;
}

/** Starts a tool that the project has installed. */
export function toolCommand(manager: string, command: string): string {
  return `${{ pnpm: 'pnpm exec', yarn: 'yarn', bun: 'bun run' }[manager] ?? 'npx'} ${command}`;
}
