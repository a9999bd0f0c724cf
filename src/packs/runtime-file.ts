import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { brotliDecompressSync } from 'node:zlib';
import { HARNESS_DIR } from '../base/layout.ts';
import type { Wanted } from '../plan/wanted.ts';

/** The bundle of `src/runtime/entries/<name>.ts`, which the build puts beside the installer. */
export function runtimeFile(name: string): Wanted {
  const packed = readFileSync(join(__dirname, 'runtime', `${name}.cjs.br`));
  const text = brotliDecompressSync(packed, { chunkSize: 1024 * 1024 }).toString();
  return { kind: 'generated', path: `${HARNESS_DIR}/${name}.cjs`, text };
}
