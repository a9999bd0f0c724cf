import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { loadBundle } from '../base/code-cache.ts';

/** Runs the installer from the code that the build compiled, where that fits this Node. Only the build passes `use`. */
export function start(use?: string): void {
  const stamp = (source: Buffer): string => createHash('sha256').update(source).digest('hex');
  loadBundle(join(__dirname, 'cli.cjs'), { file: join(__dirname, 'cli.bin'), stamp, use });
}
