import { PUBLISH_COMMANDS } from '../../base/policy.ts';
import { invocations } from '../../shell/invocations.ts';
import { packageCommand } from '../../shell/package-scripts.ts';
import type { Project } from '../project.ts';
import { isRehearsal, type Step } from './shell-call.ts';

/** These take several tasks in any order: `mvn clean deploy`. */
const TASK_RUNNER = /^(?:mvn|gradle)w?$/;

/** The listed command that a step is, whatever flags lie between its words. */
export function publishCommand(step: Step, project: Project): string | undefined {
  if (!step.program || isRehearsal(step)) return undefined;
  const listed = [...PUBLISH_COMMANDS, ...project.policy.publishCommands, ...project.config.gate.commands];
  return listed.find((command) => {
    const [pattern] = command.toLowerCase().includes(step.program) ? invocations(command) : [];
    return pattern?.program === step.program && startsWithWords(step, pattern.args);
  });
}

function startsWithWords(step: Step, pattern: string[]): boolean {
  const args = step.args.flatMap((arg) => (arg[0] === '-' ? arg.split('=', 2) : arg));
  const flagsAt = pattern.findIndex((word) => word[0] === '-');
  const leading = flagsAt < 0 ? pattern : pattern.slice(0, flagsAt);
  if (!pattern.slice(leading.length).every((word) => args.includes(word))) return false;
  if (TASK_RUNNER.test(step.program))
    return leading.every((task) => args.some((arg) => `:${arg}`.endsWith(`:${task}`)));
  const manager = packageCommand(step);
  if (manager) return leading.every((word, at) => manager.operands[at] === word);
  // Here `vercel --prod` deploys, and `vercel build --prod` does not.
  if (flagsAt === 0 && args[0] === 'build') return false;
  let matched = 0;
  for (const [at, arg] of args.entries()) {
    if (matched === leading.length) break;
    if (arg === leading[matched]) matched++;
    else if (/^[a-z]/i.test(arg) && args[at - 1]?.[0] !== '-') return false;
  }
  return matched === leading.length;
}
