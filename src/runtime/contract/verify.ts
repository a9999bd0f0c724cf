import { existsSync } from 'node:fs';
import { globMatcher } from '../../base/globs.ts';
import { CONFIG_FILE, HARNESS, PROFILE_FILE } from '../../base/layout.ts';
import { findSecretFiles } from '../guard/secret-index.ts';
import { type Project, projectPath } from '../project.ts';
import { callingAgent, USER } from './agents.ts';
import { type Change, changeOf } from './change.ts';
import { INTERRUPTED, PASSED, runChecks, TIMED_OUT } from './checks.ts';
import { openDossier, storeEvidence } from './evidence.ts';
import type { Check } from './evidence-text.ts';
import { type Gate, judgeGate } from './gate.ts';
import { rememberSnapshot } from './past-content.ts';
import { type Fence, readFences } from './profile.ts';
import { differingFiles, takeSnapshot } from './snapshot.ts';
import { straysOf } from './strays.ts';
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
