import { join } from 'node:path';
import { git } from '../../base/git.ts';
import { batches, PRIVATE_INDEX } from '../contract/git-tree.ts';
import { makeScratch, removeScratch } from '../process/scratch.ts';

/** A git index apart from the user's, whose staged work stays as it is. */
export interface SpareIndex {
  /** A folder that lasts as long as the index. */
  scratch: string;
  env: NodeJS.ProcessEnv;
  git(args: string[]): string;
  /** Makes these entries match the working tree, in which they may be absent. */
  update(paths: string[]): void;
}

export function withSpareIndex<Result>(cwd: string, work: (index: SpareIndex) => Result): Result {
  const scratch = makeScratch();
  const env = { GIT_INDEX_FILE: join(scratch, 'index') };
  const run = (args: string[]): string => git(cwd, [...PRIVATE_INDEX, ...args], { env });
  function update(paths: string[]): void {
    // A file that has become a folder must go before the folder's files come.
    for (const batch of batches(paths.toSorted()))
      run(['update-index', '--add', '--remove', '--replace', '--', ...batch]);
  }
  try {
    return work({ scratch, env, git: run, update });
  } finally {
    removeScratch(scratch);
  }
}
