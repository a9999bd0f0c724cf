import { messageOf } from '../../base/refusal.ts';
import type { Project } from '../project.ts';
import { watchChanges } from './changed-files.ts';
import { addWorktree, contentOf, removeWorktree } from './worktree.ts';
import { mergeWorktree, pathsBetween } from './worktree-merge.ts';

/** What became of a worktree. Paths are from the project's root. */
export interface Settlement {
  /** The worktree, where it was kept because it holds unmerged work. */
  worktree?: string;
  conflicts?: string[];
  /** The folder of files that the delegate wrote and git does not carry. */
  leftovers?: string;
}

/** Where a delegate works. */
export interface Workplace {
  cwd: string;
  /** The files that differ from when it was opened. */
  changedFiles(): string[];
  close(succeeded: boolean): Settlement;
}

export function inCheckout(project: Project, readOnly: boolean): Workplace {
  return { cwd: project.root, changedFiles: readOnly ? () => [] : watchChanges(project), close: () => ({}) };
}

/** The changes of a failed run are not merged, and not discarded. */
export function inWorktree(project: Project, id: string): Workplace {
  const worktree = addWorktree(project, id);
  const { path, cwd, start } = worktree;
  function settle(succeeded: boolean): Settlement {
    const content = contentOf(worktree);
    if (!succeeded && pathsBetween(cwd, start, content).length > 0) return { worktree: path };
    const conflicts = mergeWorktree(worktree, content);
    return conflicts.length > 0 ? { worktree: path, conflicts } : { leftovers: removeWorktree(worktree, content) };
  }
  return {
    cwd,
    changedFiles: () => pathsBetween(cwd, start, contentOf(worktree), '--relative'),
    close(succeeded) {
      try {
        return settle(succeeded);
      } catch (error) {
        throw new Error(`${messageOf(error)}\nThe delegate's work is kept in ${path}.`);
      }
    },
  };
}
