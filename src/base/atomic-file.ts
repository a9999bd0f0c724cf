import { chmodSync, existsSync, mkdirSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';

export const TEMPORARY_SUFFIX = '.agent-harness-tmp';

/** Replaces a file in one step, so that no reader or crash sees half of it. Links stay links, and the mode is kept. */
export function writeAtomically(path: string, content: string | Uint8Array): void {
  const exists = existsSync(path);
  const target = exists ? realpathSync(path) : path;
  const temporary = `${target}.${process.pid}${TEMPORARY_SUFFIX}`;
  if (!exists) mkdirSync(dirname(target), { recursive: true });
  try {
    writeFileSync(temporary, content);
    if (exists) chmodSync(temporary, statSync(target).mode);
    renameSync(temporary, target);
  } catch (error) {
    rmSync(temporary, { force: true });
    throw error;
  }
}
