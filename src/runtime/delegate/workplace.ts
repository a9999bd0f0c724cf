import { attempt } from '../../base/attempt.ts';
import { messageOf } from '../../base/refusal.ts';
import { listed } from '../contract/wording.ts';
import type { Project } from '../project.ts';
import { watchChanges } from './changed-files.ts';
import type { Run } from './run.ts';
import { recordStep } from './trace.ts';
import { addWorktree, contentOf, removeWorktree } from './worktree.ts';
import { mergeWorktree, pathsBetween } from './worktree-merge.ts';

/** What a run left in its workplace. Paths are from the project's root. */
export interface Settlement {
  /** The worktree, where it was kept because it holds unmerged work. */
  worktree?: string;
  conflicts?: string[];
  /** The folder of files that the delegate wrote and git does not carry. */
  leftovers?: string;
  /** Files written during a read-only run in the checkout, by whomever. */
  changedMeanwhile?: string[];
}

/** Where a delegate works. */
export interface Workplace {
  cwd: string;
  /** The files that differ from when it was opened. */
  changedFiles(): string[];
  close(succeeded: boolean): Settlement;
}

/** Others may work in the checkout, so what changes during a read-only run is reported but not laid to the delegate. */
export function inCheckout(project: Project, readOnly: boolean): Workplace {
  const cwd = project.root;
  if (!readOnly) return { cwd, changedFiles: watchChanges(project), close: () => ({}) };
  // Reading needs no repository.
  const changes = attempt(() => watchChanges(project));
  function close(): Settlement {
    const changedMeanwhile = (changes && attempt(changes)) ?? [];
    return changedMeanwhile.length > 0 ? { changedMeanwhile } : {};
  }
  return { cwd, changedFiles: () => [], close };
}

/** The changes of a failed run are not merged, and not discarded. */
export function inWorktree({ project, id }: Run): Workplace {
  const worktree = addWorktree(project, id);
  const { path, cwd, start } = worktree;
  // Should this process be killed, the trace leads to the work.
  recordStep(project.root, id, `Working in ${path}.`);
  function settle(succeeded: boolean): Settlement {
    const content = contentOf(worktree);
    if (!succeeded && pathsBetween(cwd, start, content).length > 0) return { worktree: path };
    const conflicts = mergeWorktree(worktree, content);
    if (conflicts.length === 0) return { leftovers: removeWorktree(worktree, content) };
    recordStep(project.root, id, `Conflict in ${listed(conflicts)}.`);
    return { worktree: path, conflicts };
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
