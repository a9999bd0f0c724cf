import { type Component, declaredIn } from '../component.ts';
import { commandLine } from '../detection.ts';
import { field, keysAt, stringAt } from '../manifests.ts';
import {
  dependencyNames,
  managerOf,
  ownManager,
  type Package,
  packageAt,
  scriptCommand,
  workspaceMembers,
} from '../packages.ts';
import { hasAbove } from '../paths.ts';
import { foldersWith, isBesideTheProduct } from '../survey.ts';
import type { Tree } from '../tree.ts';
import { packageChecks } from './node-checks.ts';

const DOCS_SITE = /^(?:nextra|fumadocs-ui|@docusaurus\/core|vitepress|vuepress|vocs|@astrojs\/starlight)$/;
const ONLY_COMPILES = /^(?:tsc|tsup|tsdown|rollup|unbuild|bunchee|vite build|(?:npm|pnpm|yarn|bun) (?:run )?build)\b/;

function ownPackages(tree: Tree): Package[] {
  const surveyed = foldersWith(tree, /^package\.json$/).filter(
    (dir) => !/(?:^|\/)(?:public|static|assets)\//.test(dir),
  );
  const members = ['.', ...surveyed].flatMap((dir) => workspaceMembers(tree, dir).map((member) => member.dir));
  const isMember = new Set(members);
  // Under a workspace, a package that is no member and has no lockfile is a stub or a template.
  const isStray = (dir: string): boolean =>
    !isMember.has(dir) && !ownManager(tree, dir) && hasAbove(dir, (above) => workspaceMembers(tree, above).length > 0);
  return [...new Set([...surveyed, ...members])]
    .filter((dir) => !isBesideTheProduct(dir) && !isStray(dir))
    .flatMap((dir) => packageAt(tree, dir) ?? [])
    .filter((own) => /^(?:\.|apps\/web)$/.test(own.dir) || !isDocsSite(own));
}

function isDocsSite(own: Package): boolean {
  return dependencyNames(own).some((name) => DOCS_SITE.test(name)) && !isPublished(own);
}

function hasAny({ manifest }: Package, keys: string): boolean {
  return keys.split(' ').some((key) => field(manifest, key) !== undefined);
}

function isPublished(own: Package): boolean {
  const isInternal = field(own.manifest, 'private') || field(own.manifest, 'version') === '0.0.0';
  const isDesktopApp = hasAny(own, 'productName') || /\belectron \.(?= |$)/.test(own.scripts.get('start') ?? '');
  return !isInternal && !isDesktopApp && hasAny(own, 'exports files types typings');
}

function startScriptOf({ scripts }: Package): string | undefined {
  return ['dev', 'start', 'serve', 'preview'].find(
    (name) => scripts.has(name) && !ONLY_COMPILES.test(scripts.get(name) ?? ''),
  );
}

/** The names under `key`, less those that it only adapts to, and a framework that this repository itself builds. */
function builtOn({ manifest }: Package, key: string): string[] {
  const peers = keysAt(manifest, 'peerDependencies');
  return keysAt(manifest, key).filter(
    (name) => !peers.includes(name) && !/^(?:workspace|link):/.test(stringAt(manifest, key, name) ?? ''),
  );
}

/** `usedNames` holds the dependencies of all the project's packages. */
function describe(tree: Tree, own: Package, usedNames: Set<string>): Omit<Component, 'checks'> {
  const { dir, file, manifest, name, scripts } = own;
  const published = isPublished(own);
  const startScript = startScriptOf(own);
  // `npm init` gives every package a `main`, so that alone says nothing.
  const isImported =
    published ||
    hasAny(own, 'exports types typings') ||
    (hasAny(own, 'main') && (hasAny(own, 'bin') || usedNames.has(name ?? '')));
  const isApp = !isImported || startScript !== undefined;
  const development = isApp && !published ? builtOn(own, 'devDependencies') : [];
  const started = [startScript ?? '', 'build'].flatMap((key) => scripts.get(key)?.split(' ') ?? []);
  const hasCode = workspaceMembers(tree, dir).length
    ? hasAny(own, 'main')
    : hasAny(own, 'dependencies bin') || startScript !== undefined;
  return {
    ecosystem: 'node',
    dir,
    manifest: file,
    name,
    published,
    toolingOnly: manifest !== undefined && !isImported && !hasCode,
    dependencies: declaredIn(file, [
      ...(isApp ? builtOn(own, 'dependencies') : []),
      ...development.filter((entry) => started.includes(entry)),
    ]),
    devDependencies: declaredIn(file, development),
    start:
      startScript && !published
        ? commandLine({ dir, run: scriptCommand(managerOf(tree, dir), startScript) })
        : undefined,
  };
}

export function nodeComponents(tree: Tree): Component[] {
  const packages = ownPackages(tree);
  const checks = packageChecks(tree, packages);
  const usedNames = new Set(packages.flatMap(dependencyNames));
  return packages.map((own) => ({ ...describe(tree, own, usedNames), checks: checks.get(own.dir) ?? [] }));
}
