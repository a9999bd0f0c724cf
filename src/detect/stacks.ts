import { PRESETS, presetById } from '../presets/index.ts';
import type { Preset, Signal } from '../presets/preset.ts';
import type { Component } from './component.ts';
import type { Stack } from './detection.ts';
import { hasAbove, isWithin, pathIn, upFrom } from './paths.ts';
import { isBesideTheProduct, surveyedFiles } from './survey.ts';
import type { Tree } from './tree.ts';

const MAX_READS_PER_FOLDER = 10;

type SignalWith<Key extends string> = Extract<Signal, Record<Key, unknown>>;

function signalsWith<Key extends 'dependencies' | 'file'>(key: Key): [Preset, SignalWith<Key>][] {
  return PRESETS.flatMap((preset) =>
    (preset.signals ?? []).flatMap((signal): [Preset, SignalWith<Key>][] =>
      key in signal ? [[preset, signal as SignalWith<Key>]] : [],
    ),
  );
}

function stack(id: string, dir: string, evidence: string, start: string | undefined): Stack {
  return { id, dir, evidence, ...(start && { start }) };
}

function byDependencies(components: Component[]): Stack[] {
  return signalsWith('dependencies').flatMap(([{ id, ecosystem }, signal]) =>
    components.flatMap(({ dir, dependencies, devDependencies, start, ...component }) => {
      const fileOf = (name: string): string | undefined =>
        dependencies?.get(name) ?? (signal.dev ? devDependencies?.get(name) : undefined);
      const name = component.ecosystem === ecosystem && signal.dependencies.find(fileOf);
      return name ? stack(id, dir, `${name} in ${fileOf(name)}`, start) : [];
    }),
  );
}

function byFiles(tree: Tree, components: Component[], known: Stack[], counts: (dir: string) => boolean): Stack[] {
  return signalsWith('file').flatMap(([{ id, ecosystem }, signal]) => {
    const owners = new Map(
      components.filter((component) => component.ecosystem === ecosystem).map((owner) => [owner.dir, owner]),
    );
    const reads = new Map<string, number>();
    return surveyedFiles(tree).flatMap((file) => {
      const match = signal.file.exec(file);
      if (!match) return [];
      const dir = pathIn('.', file.slice(0, match.index));
      reads.set(dir, (reads.get(dir) ?? 0) + 1);
      if ((reads.get(dir) ?? 0) > MAX_READS_PER_FOLDER || tree.isIgnored(file) || !counts(dir)) return [];
      if (!signal.holds.test(tree.text(file) ?? '')) return [];

      const owner = owners.get(upFrom(dir).find((folder) => owners.has(folder)) ?? '');
      // In a workspace's published package, or in a plugin such as django-x, the file is a sample or serves its tests.
      if (owner?.published && (owner.dir !== '.' || owner.name?.toLowerCase().startsWith(`${id}-`))) return [];
      // src/manifest.json belongs to the package around it, unless that package is an app of another kind.
      const isTaken = known.some((other) => other.dir === owner?.dir && other.id !== id) && owner?.dir !== dir;
      return owner && !isTaken ? stack(id, owner.dir, file, owner.start) : stack(id, dir, file, undefined);
    });
  });
}

/** Whether an outermost component has code of its own that none of the `apps` accounts for. */
function standsAlone({ dir }: Component, kin: Component[], apps: Stack[]): boolean {
  if (isBesideTheProduct(dir) || apps.some((app) => isWithin(dir, app.dir))) return false;
  const inside = kin.filter((other) => isWithin(other.dir, dir));
  if (apps.some((app) => isWithin(app.dir, dir))) return inside.some(({ published }) => published);
  return inside.some(({ toolingOnly, checks }) => !toolingOnly || checks.some(({ kind }) => kind === 'test'));
}

/** A light preset for the parts of each ecosystem that no full preset covers. */
function remaining(components: Component[], known: Stack[]): Stack[] {
  return PRESETS.filter(({ signals }) => !signals).flatMap(({ id, ecosystem }) => {
    const kin = components.filter((component) => component.ecosystem === ecosystem);
    const apps = known.filter((app) => presetById(app.id).ecosystem === ecosystem);
    const isAllThereIs = known.length === 0 && kin.length === components.length;
    const byFolder = new Map(kin.map((component) => [component.dir, component]));
    return [...byFolder.values()]
      .filter(({ dir }) => !hasAbove(dir, (above) => byFolder.has(above)))
      .filter((component) => (isAllThereIs && component.toolingOnly) || standsAlone(component, kin, apps))
      .map(({ dir, manifest, start }) => stack(id, dir, manifest, start));
  });
}

export function findStacks(tree: Tree, components: Component[], counts: (dir: string) => boolean): Stack[] {
  const declared = byDependencies(components);
  const full = new Map<string, Stack>();
  for (const found of [...declared, ...byFiles(tree, components, declared, counts)]) {
    if (!full.has(`${found.id} ${found.dir}`)) full.set(`${found.id} ${found.dir}`, found);
  }
  return [...full.values(), ...remaining(components, [...full.values()])];
}
