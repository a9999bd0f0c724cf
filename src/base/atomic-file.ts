import { chmodSync, existsSync, mkdirSync, realpathSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { errorCode } from './refusal.ts';
import { removeFile } from './removal.ts';

export const TEMPORARY_SUFFIX = '.agent-harness-tmp';
const IN_USE = ['EPERM', 'EACCES', 'EBUSY'];
const PATIENCE_MS = 5_000;

/** Blocks for a few milliseconds, at random so that rivals fall out of step. */
export function pause(): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5 + Math.random() * 20);
}

/** Windows refuses to replace a file while a hook, an editor or a virus scanner has it open. */
export function onceClosed(replace: () => void, platform: NodeJS.Platform = process.platform): void {
  for (const deadline = Date.now() + PATIENCE_MS; ; pause()) {
    try {
      replace();
      return;
    } catch (error) {
      if (platform !== 'win32' || !IN_USE.includes(errorCode(error) ?? '') || Date.now() > deadline) throw error;
    }
  }
}

/** Replaces a file in one step, so that no reader or crash sees half of it. Links stay links, and the mode is kept. */
export function writeAtomically(path: string, content: string | Uint8Array): void {
  const exists = existsSync(path);
  const target = exists ? realpathSync(path) : path;
  const temporary = `${target}.${process.pid}${TEMPORARY_SUFFIX}`;
  if (!exists) mkdirSync(dirname(target), { recursive: true });
  try {
    writeFileSync(temporary, content);
    if (exists) chmodSync(temporary, statSync(target).mode);
    onceClosed(() => renameSync(temporary, target));
  } catch (error) {
    removeFile(temporary);
    throw error;
  }
}
