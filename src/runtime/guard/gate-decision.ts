import { realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { tryGit } from '../../base/git.ts';
import { defaultBranch } from '../contract/branches.ts';
import { judgeGate } from '../contract/gate.ts';
import { describeGate } from '../contract/gate-text.ts';
import type { Reply } from '../hooks/event.ts';
import { openProject, type Project } from '../project.ts';
import { findRoot } from '../root.ts';
import { commitOf } from './git-command.ts';
import { gitLandings } from './git-landings.ts';
import type { Landing } from './landing.ts';
import type { Step } from './shell-call.ts';

/** Adds what the steps merge into the default branch or push to it. */
export function withGitLandings(landings: Landing[], steps: Step[], project: Project): Landing[] {
  const defaultBranchIn = (cwd: string): string | undefined => {
    const owner = projectAt(cwd, project);
    return owner !== project || isSameRepository(cwd, project.root) ? defaultBranch(owner) : undefined;
  };
  return [...gitLandings(steps, defaultBranchIn), ...landings];
}

/** A command may reach into another checkout, whose own evidence then counts. */
function projectAt(cwd: string, project: Project): Project {
  const root = findRoot(cwd);
  return root && root !== project.root ? openProject(root) : project;
}

/** A scratch repository or a submodule has no gate, but a linked worktree shares the project's. */
function isSameRepository(cwd: string, root: string): boolean {
  const gitFolder = (dir: string): string | undefined => {
    const common = tryGit(dir, ['rev-parse', '--git-common-dir']);
    return common && realpathSync.native(resolve(dir, common));
  };
  return cwd === root || [undefined, gitFolder(root)].includes(gitFolder(cwd));
}

/** The guard never allows: it asks the user, or denies where an open handoff has conditions left to meet. */
export function decide(landings: Landing[], project: Project): Reply {
  const reasons = new Set<string>();
  for (const { what, cwd, ref, unknown } of landings) {
    const commit = ref && !unknown ? commitOf(cwd, ref) : undefined;
    const doubt =
      unknown ?? (ref && !commit ? `${ref} names no commit here yet. Fetch or create it first.` : undefined);
    const gate = judgeGate(projectAt(cwd, project), { ref: commit });
    const reason = doubt
      ? `This ${what}, and the gate cannot judge it. ${doubt}`
      : `This ${what}.\n${describeGate(gate)}`;
    if ((doubt || !gate.open) && gate.handoffOpen && !gate.noFence) return { deny: reason };
    reasons.add(reason);
  }
  return { ask: [...reasons].join('\n') };
}
