import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { globMatcher } from '../../base/globs.ts';
import { CONFIG_FILE, HARNESS, PROFILE_FILE } from '../../base/layout.ts';
import { masker } from '../guard/mask.ts';
import { findSecretFiles } from '../guard/secret-index.ts';
import { type ChildResult, runChild } from '../process/child.ts';
import { type Project, projectPath } from '../project.ts';
import { callingAgent, USER } from './agents.ts';
import { type Change, changeOf, straysOf } from './change.ts';
import { openDossier, storeEvidence } from './evidence.ts';
import type { Check } from './evidence-text.ts';
import { type Gate, judgeGate, readFences } from './gate.ts';
import { rememberSnapshot } from './past-content.ts';
import { type Fence, parseCommandLine } from './profile.ts';
import { differingFiles, takeSnapshot } from './snapshot.ts';
import { listed } from './wording.ts';
import { isReadable } from './working-tree.ts';

export interface VerifyOptions {
  id?: string;
  progress?(line: string): void;
}

export interface VerifyResult {
  passed: boolean;
  noFence: boolean;
  fingerprint: string;
  checks: Check[];
  notices: string[];
  /** How the gate stands afterwards, unless nothing was recorded. */
  gate?: Gate;
}

const PASSED = 'passed';
const INTERRUPTED = 'interrupted';
const TIMED_OUT = 'timed out';
const HEARTBEAT_MS = 15_000;
/** Far more than is kept, so that a secret cut in two at its start is dropped and all others are masked whole. */
const READ_BYTES = 256 * 1024;
const KEPT_LINES = 40;
const KEPT_CHARACTERS = 4_000;
const KEPT_STRAYS = 100;

const NO_FENCE = `${PROFILE_FILE} has no verify fence, so nothing was checked. Add one with the project's commands:

\`\`\`sh verify
npm test
\`\`\`

A fence with no commands says that there is nothing to run.`;

/** The commands of the fences that the change calls for. Where that is in doubt, all of them. */
function commandsFor(fences: Fence[], { baseKnown, files }: Pick<Change, 'baseKnown' | 'files'>): string[] {
  const paths = files.map(({ path }) => path);
  // Whoever writes `*.py` means it at any depth, and a fence run in vain does less harm than one skipped.
  const atAnyDepth = (glob: string): string => glob.replace(/^(?=\*\.[^/]*$)/, '**/');
  const matching = fences.filter(({ globs }) => paths.some(globMatcher(globs[0] ? globs.map(atAnyDepth) : ['**'])));
  return [...new Set((baseKnown && matching.length > 0 ? matching : fences).flatMap(({ commands }) => commands))];
}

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

/** Evidence is committed, so it gets no secret value and no path of this machine's checkout. */
function failureOutput(project: Project, output: string): string {
  const masked = masker(project)(stripVTControlCharacters(output).replaceAll('\r\n', '\n'));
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
async function runChecks(project: Project, commands: string[], progress: (line: string) => void): Promise<Check[]> {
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

/** Codex's sandbox leaves a denied file in place, but no process in it can read that file. */
function sandboxNotice(project: Project): string | false {
  const inCodex = callingAgent() === 'codex' || process.env.CODEX_SANDBOX || process.env.CODEX_SANDBOX_NETWORK_DISABLED;
  const files = inCodex ? findSecretFiles(project).filter((file) => existsSync(file) && !isReadable(file)) : [];
  const denied = files.flatMap((file) => projectPath(project.root, file) ?? []);
  return (
    denied.length > 0 &&
    `Codex's sandbox denies these secret files: ${listed(denied)}. A check that needs one cannot pass in the sandbox. ` +
      `If that is the cause, do not work around it: the other agent or the user can run \`${HARNESS} verify\` ` +
      'on this same content, and that result counts.'
  );
}

/** Runs the fences that apply to the change, and binds the result to the content that they started on. */
export async function runVerify(
  project: Project,
  { id, progress = () => {} }: VerifyOptions = {},
): Promise<VerifyResult> {
  const fences = readFences(project.root);
  const before = takeSnapshot(project);
  const { fingerprint } = before;
  if (fences.length === 0) return { passed: false, noFence: true, fingerprint, checks: [], notices: [NO_FENCE] };

  const { handoffs } = openDossier(project, { fingerprint, id });
  const change = changeOf(project, before, handoffs);
  const checks = await runChecks(project, commandsFor(fences, change), progress);
  const lastOutcome = checks.at(-1)?.outcome;
  if (lastOutcome === INTERRUPTED) {
    return {
      passed: false,
      noFence: false,
      fingerprint,
      checks,
      notices: ['It was interrupted, and recorded nothing.'],
    };
  }

  const passed = checks.every(({ outcome }) => outcome === PASSED);
  const strays = straysOf(change, handoffs).slice(0, KEPT_STRAYS);
  const stamp = { fingerprint, by: callingAgent() ?? USER, at: new Date().toISOString() };
  storeEvidence(project, { kind: 'verify', passed, strays, ...stamp }, checks, id);
  rememberSnapshot(project.root, before);

  const after = takeSnapshot(project);
  const touched = differingFiles(project, before, after).map(({ path }) => path);
  const notices = [
    checks.length === 0 && 'The verify fences for this change hold no commands, so there is nothing to run.',
    lastOutcome === TIMED_OUT &&
      `The run passed its deadline of ${project.config.verify.timeoutSeconds} s. ` +
        `If it needs longer, raise verify.timeoutSeconds in ${CONFIG_FILE}.`,
    !passed && sandboxNotice(project),
    touched.length > 0 &&
      `Files changed during the run, so its result is already stale: ${listed(touched)}. ` +
        'Have git ignore those that a check generates, then verify again.',
  ].filter((notice) => notice !== false);
  return { passed, noFence: false, fingerprint, checks, notices, gate: judgeGate(project, { snapshot: after, id }) };
}
