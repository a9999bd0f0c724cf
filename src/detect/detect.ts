import { basename, join, resolve } from 'node:path';
import { readJson } from '../base/text-file.ts';
import { PRESETS, presetById } from '../presets/index.ts';
import type { Detection } from './detection.ts';

type Manifest = { name?: string } & Partial<Record<'scripts' | 'dependencies' | 'devDependencies', object>>;

export function detect(root: string, options: { presets?: string[] } = {}): Detection {
  const manifest = readJson(join(root, 'package.json')) as Manifest | undefined;
  const used = { ...manifest?.dependencies, ...manifest?.devDependencies };
  const found = PRESETS.filter(({ signals }) =>
    signals?.some((signal) => 'dependencies' in signal && signal.dependencies.some((name) => name in used)),
  ).map(({ id }) => id);
  const ids = options.presets?.map((id) => presetById(id).id) ?? (manifest && !found.length ? ['node'] : found);
  const kinds = (['lint', 'typecheck', 'build', 'test'] as const).filter((kind) => kind in (manifest?.scripts ?? {}));
  return {
    name: manifest?.name ?? basename(resolve(root)),
    packageManager: manifest ? 'npm' : null,
    stacks: ids.map((id) => ({ id, dir: '.', evidence: 'package.json' })),
    verify: kinds.map((kind) => ({ kind, dir: '.', run: kind === 'test' ? 'npm test' : `npm run ${kind}` })),
    problems: [],
  };
}
