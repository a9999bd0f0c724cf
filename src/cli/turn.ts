import { join } from 'node:path';
import { HARNESS_DIR } from '../base/layout.ts';
import { Refusal } from '../base/refusal.ts';
import { projectView } from '../plan/view.ts';
import { recover } from '../plan/writer.ts';
import { tryLock } from '../runtime/process/file-lock.ts';

const MUTEX_FILE = `${HARNESS_DIR}.busy`;
const WAIT_MS = 60_000;

/** Plans and writes while no other installer does, starting from a project with no run half done. */
export async function inTurn<Result>(root: string, work: () => Result | Promise<Result>): Promise<Result> {
  const deadline = Date.now() + WAIT_MS;
  const mutex = join(root, MUTEX_FILE);
  let release = tryLock(mutex);
  for (; !release; release = tryLock(mutex)) {
    if (Date.now() > deadline) throw new Refusal(`Another installer holds ${mutex}. Let it end, or delete that file.`);
    await new Promise((resume) => setTimeout(resume, 25));
  }
  try {
    if (recover(projectView(root))) console.error('An earlier run was interrupted. Its changes are rolled back.');
    return await work();
  } finally {
    release();
  }
}
