import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { HARNESS_DIR } from '../base/layout.ts';
import type { Wanted } from '../plan/wanted.ts';

/** The bundle of `src/runtime/entries/<name>.ts`, which the build puts beside the installer. */
export function runtimeFile(name: string): Wanted {
  const text = readFileSync(join(__dirname, 'runtime', `${name}.cjs`), 'utf8');
  return { kind: 'generated', path: `${HARNESS_DIR}/${name}.cjs`, text };
}
