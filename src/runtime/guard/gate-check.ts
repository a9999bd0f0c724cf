import { messageOf } from '../../base/refusal.ts';
import { isDelegate } from '../contract/agents.ts';
import type { HookEvent, Reply } from '../hooks/event.ts';
import { mayLand } from '../hooks/last-resort.ts';
import type { Project } from '../project.ts';
import { activeLoop } from '../workflows/run-state.ts';
import { gitCommands, hasFlag, mergedRequest } from './git-command.ts';
import type { Landing } from './landing.ts';
import { publishCommand } from './publish-commands.ts';
import { publishingEdit } from './publish-edits.ts';
import { withScripts } from './script-steps.ts';
import { type Step, stepsOf } from './shell-call.ts';

/** Stands before a merge into the default branch, a push to it, or a publish. Other calls start no process. */
export async function checkGate(
  { tool, session }: HookEvent<'before-tool'>,
  project: Project,
): Promise<Reply | undefined> {
  if (tool.kind !== 'shell' && tool.kind !== 'edit') return undefined;
  let found: Landing[] = [];
  try {
    const steps = tool.kind === 'shell' ? withScripts(stepsOf(tool), project.root) : [];
    found = steps.flatMap((step) => {
      const command = publishCommand(step, project);
      return command ? { what: `publishes (${command})`, cwd: step.cwd } : [];
    });
    found.push(...[publishingEdit(tool, project) ?? []].flat());
    if (found.length === 0 && !steps.some(mayMoveBranch)) return undefined;

    const { decide, withGitLandings } = await import('./gate-decision.ts');
    found = withGitLandings(found, steps, project);
    const [first] = found;
    if (!first) return undefined;
    const unattended = unattendedRun(project, session);
    if (unattended) return { deny: `This ${first.what}. ${unattended}` };
    return project.config.hooks.gate ? decide(found, project) : undefined;
  } catch (error) {
    if (found.length === 0 && !(tool.kind === 'shell' && mayLand(tool.command))) throw error;
    const fault = `agent-harness could not check the gate: ${messageOf(error)}`;
    return { deny: `${fault}\nMend that, or ask the user to run this.`, notice: fault };
  }
}

function mayMoveBranch(step: Step): boolean {
  if (mergedRequest(step) !== undefined) return true;
  return gitCommands(step).some(
    (command) =>
      ['push', 'merge', 'rebase'].includes(command.name) ||
      (['pull', 'fetch'].includes(command.name) && command.operands.length > 1) ||
      (command.name === 'branch' && hasFlag(command, /^(?:-f|--force)$/)),
  );
}

/** Why nobody is there to give the last word, if so. */
function unattendedRun({ root }: Project, session: string): string | undefined {
  if (isDelegate()) return 'A delegate never merges or publishes. Finish the work and report back.';
  const loop = activeLoop(root, session);
  return (
    loop &&
    `The ${loop.mode} loop is running, and a loop never merges or publishes. ` +
      'Finish the work and stop; the user can ask for this once the loop has ended.'
  );
}
