import { join } from 'node:path';
import { tryLock } from '../process/file-lock.ts';
import type { Project } from '../project.ts';
import type { Routing } from './routes.ts';
import { slotsDir } from './running.ts';

const POLL_MS = 100;

async function takeSlot(dir: string, limit: number, say: (line: string) => void): Promise<() => void> {
  for (let round = 0; ; round++) {
    for (let slot = 0; slot < limit; slot++) {
      const release = tryLock(join(dir, `${slot}.lock`));
      if (release) return release;
    }
    if (round === 0) say(`Waiting: the limit of ${limit} at once is reached.`);
    await new Promise((wake) => setTimeout(wake, POLL_MS));
  }
}

/** Waits for a place among the running delegates. A place is a lock, so one whose process died is free again. */
export async function withSlot<Result>(
  { root, config }: Project,
  { category, concurrency }: Routing,
  say: (line: string) => void,
  work: () => Promise<Result>,
): Promise<Result> {
  // The category's first, so that a call which waits for it keeps no other category waiting.
  const inCategory = concurrency ? await takeSlot(slotsDir(root, category), concurrency, say) : undefined;
  const overall = await takeSlot(slotsDir(root), config.routing.concurrency, say);
  try {
    return await work();
  } finally {
    overall();
    inCategory?.();
  }
}
