import { join } from 'node:path';
import { git } from '../../base/git.ts';
import { makeScratch, removeScratch } from '../process/scratch.ts';

/** A git index apart from the user's, whose staged work stays as it is. */
export interface SpareIndex {
  env: NodeJS.ProcessEnv;
  git(args: string[], input?: string | Uint8Array): string;
  /** Makes these entries match the working tree, in which they may be absent. */
  update(paths: string[]): void;
}

/** `more` gives further variables for git, which may use the scratch folder. */
export function withSpareIndex<Result>(
  cwd: string,
  work: (index: SpareIndex) => Result,
  more: (scratch: string) => NodeJS.ProcessEnv = () => ({}),
): Result {
  const scratch = makeScratch();
  const env = { GIT_INDEX_FILE: join(scratch, 'index'), ...more(scratch) };
  const run: SpareIndex['git'] = (args, input) => git(cwd, args, { env, input });
  const update = (paths: string[]): void => {
    run(['update-index', '--add', '--remove', '--replace', '-z', '--stdin'], paths.map((path) => `${path}\0`).join(''));
  };
  try {
    return work({ env, git: run, update });
  } finally {
    removeScratch(scratch);
  }
}
