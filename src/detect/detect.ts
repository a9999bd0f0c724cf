import { basename, resolve } from 'node:path';
import { presetById } from '../presets/index.ts';
import type { Component } from './component.ts';
import type { CheckKind, Detection, Stack } from './detection.ts';
import { dotnetComponents } from './ecosystems/dotnet.ts';
import { goComponents } from './ecosystems/go.ts';
import { jvmComponents } from './ecosystems/jvm.ts';
import { nodeComponents } from './ecosystems/node.ts';
import { pythonComponents } from './ecosystems/python.ts';
import { rubyComponents } from './ecosystems/ruby.ts';
import { rustComponents } from './ecosystems/rust.ts';
import { managerOf, ownManager, workspaceAround } from './packages.ts';
import { withRunnerChecks } from './runner-checks.ts';
import { findStacks } from './stacks.ts';
import { isShowcase } from './survey.ts';
import { openTree, type Tree } from './tree.ts';

const READERS = [
  nodeComponents,
  pythonComponents,
  dotnetComponents,
  rubyComponents,
  goComponents,
  rustComponents,
  jvmComponents,
];

/** The quickest first. */
const KIND_ORDER: CheckKind[] = ['format', 'lint', 'typecheck', 'build', 'test'];

/** The root first, then by code point, which unlike the locale's order is the same on every machine. */
function byPath(a: string, b: string): number {
  return Number(b === '.') - Number(a === '.') || Number(a > b) - Number(a < b);
}

/** The components and stacks without the project's web site, demos and samples. */
function product(tree: Tree, all: Component[]): { components: Component[]; stacks: Stack[] } {
  const within = (counts: (dir: string) => boolean): ReturnType<typeof product> => {
    const components = all.filter(({ dir }) => counts(dir));
    return { components, stacks: findStacks(tree, components, counts).sort((a, b) => byPath(a.dir, b.dir)) };
  };
  const hasProduct = all.some(
    ({ dir, published, toolingOnly }) => !isShowcase(dir) && (published || (dir === '.' && !toolingOnly)),
  );
  const found = within((dir) => !(hasProduct && isShowcase(dir)));
  const atRoot = found.stacks.filter(({ dir }) => dir === '.');
  const isWriting = atRoot.length > 0 && atRoot.every(({ id }) => presetById(id).nestedCodeIsSamples);
  return isWriting ? within((dir) => dir === '.' || workspaceAround(tree, dir) === '.') : found;
}

function namedStacks(ids: string[], found: Stack[], components: Component[]): Stack[] {
  return [...new Set(ids)].map(presetById).flatMap(({ id, ecosystem }) => {
    const same = found.filter((stack) => stack.id === id);
    if (same.length) return same;
    const kin = components.filter((component) => component.ecosystem === ecosystem);
    const { dir = '.', start } = (kin.length === 1 ? kin[0] : undefined) ?? {};
    return { id, dir, evidence: 'named with --preset', ...(start && { start }) };
  });
}

function mainPackageManager(tree: Tree, components: Component[]): string | null {
  const dirs = components.filter(({ ecosystem }) => ecosystem === 'node').map(({ dir }) => dir);
  const main = dirs.find((dir) => ownManager(tree, dir)) ?? dirs[0];
  return main === undefined ? null : managerOf(tree, main);
}

/** Reads the project, and runs nothing from it. `presets` replaces the stacks that it finds, but not the commands. */
export function detect(root: string, { presets }: { presets?: string[] } = {}): Detection {
  const tree = openTree(root);
  const all = READERS.flatMap((read) => read(tree)).sort((a, b) => byPath(a.dir, b.dir));
  const { components, stacks: found } = product(tree, all);
  const verify = withRunnerChecks(tree, components).sort(
    (a, b) =>
      byPath(a.paths?.[0] ?? '.', b.paths?.[0] ?? '.') || KIND_ORDER.indexOf(a.kind) - KIND_ORDER.indexOf(b.kind),
  );
  const name = components.find((component) => component.dir === '.' && component.name?.trim())?.name;
  return {
    name: (name ?? basename(resolve(root))).replace(/[\s\p{Cc}]+/gu, ' ').trim(),
    packageManager: mainPackageManager(tree, components),
    stacks: presets ? namedStacks(presets, found, components) : found,
    verify,
    problems: [...tree.problems].sort(([a], [b]) => byPath(a, b)).map(([file, message]) => ({ file, message })),
  };
}
