import { join } from 'node:path';
import { HARNESS, PROFILE_FILE } from '../../base/layout.ts';
import { messageOf } from '../../base/refusal.ts';
import { readText } from '../../base/text-file.ts';
import { latestVerify } from '../contract/evidence.ts';
import { parseFences } from '../contract/profile.ts';
import { fingerprint } from '../contract/snapshot.ts';
import type { HookEvent, Reply } from '../hooks/event.ts';
import type { Project } from '../project.ts';
import { SIGNATURE } from './prompt-source.ts';
import { endRun, type Loop, type Run, saveRun } from './run-state.ts';
import { WAIT_MARKER, waitsForUser } from './user-wait.ts';

type Step = { kind: 'end'; reason: string } | { kind: 'again'; loop: Loop; lack: string };

/** Why the evidence does not end the loop; undefined where it does. */
function lackOfPass(project: Project, content: string, { startedAt }: Loop): string | undefined {
  const verify = latestVerify(project, content);
  if (!verify) return 'verify has not run on the files as they are';
  if (!verify.passed) return 'verify fails';
  return Date.parse(verify.at) < startedAt ? 'the last pass of verify is from before this request' : undefined;
}

function nextStep(loop: Loop, lastMessage: string, project: Project): Step {
  const content = fingerprint(project);
  const lack = lackOfPass(project, content, loop);
  const end = (reason: string): Step => ({ kind: 'end', reason });
  if (!lack) return end('verify passed');
  if (waitsForUser(lastMessage)) return end(`it is waiting for you. Begin your answer with "${loop.mode}" to go on`);
  if (parseFences(readText(join(project.root, PROFILE_FILE)) ?? '').length === 0)
    return end(`it is waiting for you to add a verify fence to ${PROFILE_FILE}`);
  if (loop.iteration >= loop.maxIterations) return end(`it reached its iteration cap, and ${lack}`);
  const stalls = content === loop.fingerprint ? loop.stalls + 1 : 0;
  if (stalls >= project.config.workflows.maxStalls) return end(`no progress in ${stalls} iterations, and ${lack}`);
  return { kind: 'again', lack, loop: { ...loop, iteration: loop.iteration + 1, fingerprint: content, stalls } };
}

function instruction({ mode, iteration, maxIterations, request, stalls }: Loop, lack: string): string {
  return [
    `${SIGNATURE} ${mode}, iteration ${iteration} of ${maxIterations}. You are not done: ${lack}.`,
    ...(stalls > 0 ? ['No file has changed since your last stop. Try another approach.'] : []),
    `Finish the request, then run \`${HARNESS} verify\` from the project's root. Do not weaken a check, merge or publish.`,
    `If only the user can unblock you, end your message with a line that begins "${WAIT_MARKER}".`,
    `The request was:\n${request}`,
  ].join('\n');
}

/** Refuses the stop, or ends the loop and says why. */
export function advanceLoop(run: Run, loop: Loop, event: HookEvent<'stop'>, project: Project): Reply {
  let step: Step;
  try {
    const hasExpired = run.expiresAt <= Date.now();
    step = hasExpired ? { kind: 'end', reason: 'it expired' } : nextStep(loop, event.lastMessage, project);
  } catch (error) {
    // Without git, or with a damaged log, no pass can be seen. Left on, the loop would fail at every stop.
    step = { kind: 'end', reason: `its evidence cannot be read. ${messageOf(error).replace(/\.$/, '')}` };
  }
  if (step.kind === 'end') {
    endRun(project.root, event.session);
    return { letStop: true, notice: `${SIGNATURE} ${loop.mode} ended at iteration ${loop.iteration}: ${step.reason}.` };
  }
  saveRun(project, event.session, { ...run, loop: step.loop });
  return { keepGoing: instruction(step.loop, step.lack) };
}
