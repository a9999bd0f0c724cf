// Runs the commands of verify fences.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { PROFILE_FILE } from '../../base/layout.ts';
import { credentialsIn } from '../guard/credentials.ts';
import { masker, maskSecrets } from '../guard/mask.ts';
import { type ChildResult, runChild } from '../process/child.ts';
import type { Project } from '../project.ts';
import type { Check } from './evidence-text.ts';
import { printable } from './markdown.ts';
import { parseCommandLine } from './profile.ts';

export const PASSED = 'passed';
export const INTERRUPTED = 'interrupted';
export const TIMED_OUT = 'timed out';
const HEARTBEAT_MS = 15_000;
/** Far more than is kept, so that a secret cut in two at its start is dropped and all others are masked whole. */
const READ_BYTES = 256 * 1024;
const KEPT_LINES = 40;
const KEPT_CHARACTERS = 4_000;
const SECRET_VARIABLE = /token|secret|passw|credential|key|url|dsn/i;

function outcomeOf({ ending, status }: ChildResult): string {
  switch (ending) {
    case 'exited':
      return status === 0 ? PASSED : status === null ? 'killed by a signal' : `failed with exit ${status}`;
    case 'timeout':
      return TIMED_OUT;
    case 'interrupted':
      return INTERRUPTED;
    case 'flooded':
      return 'stopped for endless output';
    case 'not-started':
      return 'could not start';
  }
}

/** A check that prints its environment shows credentials that are in no secret file. Each becomes `$NAME`. */
function withoutVariables(output: string): string {
  const variables = Object.entries(process.env).filter(([name]) => SECRET_VARIABLE.test(name));
  const credentials = variables.flatMap(([name, value]) => [...credentialsIn(`${name}=${value}`)]);
  credentials.sort(([a], [b]) => b.length - a.length);
  return credentials.reduce((text, [value, name]) => text.replaceAll(value, () => `$${name}`), output);
}

/** Evidence is committed, so it gets no secret value and no path of this machine's checkout. */
function failureOutput(project: Project, output: string): string {
  // Control characters go first: the NULs of UTF-16 output would hide a value from the mask.
  const masked = withoutVariables(maskSecrets(project, printable(stripVTControlCharacters(output))));
  const lines = masked.replaceAll(project.root, '.').trimEnd().split('\n');
  return lines.slice(-KEPT_LINES).join('\n').slice(-KEPT_CHARACTERS);
}

async function runCheck(project: Project, line: string, deadline: number): Promise<Check> {
  const { dir, env, command } = parseCommandLine(line);
  const cwd = resolve(project.root, dir);
  if (!existsSync(cwd)) {
    return { command: line, outcome: 'could not start', output: `There is no folder ${dir}. Correct ${PROFILE_FILE}.` };
  }
  const result = await runChild({
    command,
    shell: true,
    cwd,
    env: { ...process.env, ...env },
    timeoutMs: deadline - Date.now(),
    mergeOutput: true,
    keepBytes: READ_BYTES,
  });
  const outcome = outcomeOf(result);
  return {
    command: line,
    outcome,
    output: outcome === PASSED ? '' : failureOutput(project, result.stdout + result.stderr),
  };
}

/** A failure does not stop the run, so that one run shows all that is wrong. */
export async function runChecks(
  project: Project,
  commands: string[],
  progress: (line: string) => void,
): Promise<Check[]> {
  const deadline = Date.now() + project.config.verify.timeoutSeconds * 1000;
  const mask = masker(project);
  const checks: Check[] = [];
  for (const [index, command] of commands.entries()) {
    const startedAt = Date.now();
    const elapsed = (): string => `${((Date.now() - startedAt) / 1000).toFixed(1)} s`;
    progress(`[${index + 1}/${commands.length}] ${mask(command)}`);
    const heartbeat = setInterval(() => progress(`  still running after ${elapsed()}`), HEARTBEAT_MS);
    const check = await runCheck(project, command, deadline).finally(() => clearInterval(heartbeat));
    checks.push({ ...check, command: mask(command) });
    progress(`  ${check.outcome} (${elapsed()})${check.output && `\n${check.output}`}`);
    if (check.outcome === TIMED_OUT || check.outcome === INTERRUPTED) break;
  }
  return checks;
}
