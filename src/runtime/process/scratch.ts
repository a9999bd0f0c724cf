import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { errorCode, Refusal } from '../../base/refusal.ts';
import { removeTree } from '../../base/removal.ts';

/** A new folder outside the project that only this user can read. */
export function makeScratch(): string {
  const parent = process.getBuiltinModule('node:os').tmpdir();
  try {
    return mkdtempSync(join(parent, 'agent-harness-'));
  } catch (error) {
    throw new Refusal(`Cannot write to ${parent} (${errorCode(error)}). Run this outside a read-only sandbox.`);
  }
}

export function removeScratch(dir: string): void {
  try {
    removeTree(dir);
  } catch {
    // Windows keeps a file for as long as a daemon that the child started holds it open.
  }
}
