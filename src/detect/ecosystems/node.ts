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
  workspaceAround,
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
    .filter((own) => own.dir === '.' || !isDocsSite(own));
}

function isDocsSite(own: Package): boolean {
  return own.dir !== 'apps/web' && dependencyNames(own).some((name) => DOCS_SITE.test(name)) && !isPublished(own);
}

function hasAny({ manifest }: Package, keys: string): boolean {
  return keys.split(' ').some((key) => field(manifest, key) !== undefined);
}

function isPublished(own: Package): boolean {
  return !field(own.manifest, 'private') && hasAny(own, 'exports files types typings module');
}

function describe(tree: Tree, own: Package): Omit<Component, 'checks'> {
  const { dir, file, manifest, name, scripts } = own;
  const published = isPublished(own);
  const startScript = ['dev', 'start', 'serve', 'preview'].find(
    (key) => scripts.has(key) && !ONLY_COMPILES.test(scripts.get(key) ?? ''),
  );
  const isImported =
    hasAny(own, 'exports types typings module') ||
    published ||
    (hasAny(own, 'main') && (hasAny(own, 'bin') || workspaceAround(tree, dir) !== undefined));
  const isLibrary = isImported && !startScript;

  const peers = keysAt(manifest, 'peerDependencies');
  // The repository of a framework depends on its own package.
  const isOwn = (key: string, entry: string): boolean =>
    /^(?:workspace|link):/.test(stringAt(manifest, key, entry) ?? '');
  const listed = (key: string): string[] =>
    isLibrary ? [] : keysAt(manifest, key).filter((entry) => !peers.includes(entry) && !isOwn(key, entry));
  const development = published ? [] : listed('devDependencies');
  const started = (scripts.get(startScript ?? '') ?? '').split(' ');
  return {
    ecosystem: 'node',
    dir,
    manifest: file,
    name,
    published,
    toolingOnly: manifest !== undefined && !isImported && !hasAny(own, 'dependencies bin') && !startScript,
    dependencies: declaredIn(file, [
      ...listed('dependencies'),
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
  return packages.map((own) => ({ ...describe(tree, own), checks: checks.get(own.dir) ?? [] }));
}
