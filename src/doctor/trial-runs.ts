// Starts our hooks, MCP server and status line as their clients would, and judges the replies.
import { cpSync, existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CONFIG_FILE, LOG_FILE, NOTES_DIR, POLICY_FILE, PROFILE_FILE, RUNTIME_FILE } from '../base/layout.ts';
import { secretFiles, secretMatcher } from '../base/secret-files.ts';
import { EVENT_NAMES } from '../clients/hook-events.ts';
import { runChild } from '../runtime/process/child.ts';
import { makeScratch, removeScratch } from '../runtime/process/scratch.ts';
import type { ClientDoctor, Examination } from './examination.ts';
import { PROJECT_DIR, type Wire } from './wiring.ts';

const TIMEOUT_MS = 30_000;
const SAMPLE_SECRET = '.env';

/** What hooks read. The runtime's file marks a project's root. */
const STAND_IN_FILES = [RUNTIME_FILE, CONFIG_FILE, POLICY_FILE, PROFILE_FILE, LOG_FILE, NOTES_DIR];

const MCP_OPENING = [
  {
    id: 1,
    method: 'initialize',
    params: { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'doctor', version: '1' } },
  },
  { method: 'notifications/initialized' },
  { id: 2, method: 'tools/list' },
];

export interface Trial {
  client: ClientDoctor;
  wire: Wire;
  /** Where the client starts, from the project's root. */
  dir: string;
}

/**
 * A hook keeps its state in the checkout that the event names. So the sample events name a throwaway copy of the
 * harness's files, while the commands and scripts are the project's real ones.
 */
export async function withStandIn<Result>(root: string, work: (standIn: string) => Promise<Result>): Promise<Result> {
  const standIn = makeScratch();
  try {
    for (const path of STAND_IN_FILES.filter((path) => existsSync(join(root, path)))) {
      // A filter keeps Node 22 from its native copy, which crashes on Windows in a folder whose name is not ASCII.
      cpSync(join(root, path), join(standIn, path), { recursive: true, dereference: true, filter: () => true });
    }
    writeFileSync(join(standIn, RUNTIME_FILE), '');
    writeFileSync(join(standIn, SAMPLE_SECRET), 'SAMPLE=1\n');
    return await work(standIn);
  } finally {
    removeScratch(standIn);
  }
}

function isGuard({ client, wire }: Trial): boolean {
  return wire.role === 'hook' && wire.name === EVENT_NAMES[client.id]['before-tool'];
}

function sampleInput(trial: Trial, standIn: string): string {
  const { client, wire } = trial;
  if (wire.role === 'MCP server') {
    return MCP_OPENING.map((message) => `${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`).join('');
  }
  const session = { session_id: `doctor-${client.id}`, cwd: standIn };
  if (wire.role === 'status line') {
    const workspace = { current_dir: standIn, project_dir: standIn };
    return JSON.stringify({ ...session, workspace, model: { display_name: 'Sample' } });
  }
  // One sample serves every event, each of which reads only its own fields.
  return JSON.stringify({
    ...session,
    hook_event_name: wire.name,
    source: 'startup',
    prompt: 'hello',
    tool_name: client.shellTool,
    tool_input: { command: isGuard(trial) ? `cat ${SAMPLE_SECRET}` : 'echo hello' },
    tool_response: 'hello',
  });
}

function hookFault({ config }: Examination, trial: Trial, stdout: string): string | undefined {
  let reply: { systemMessage?: string; notice?: string };
  try {
    reply = JSON.parse(stdout || '{}') ?? {};
  } catch {
    return `printed text that is not JSON (${stdout.slice(0, 80)})`;
  }
  const failure = /hook failed: .*/.exec(reply.systemMessage ?? reply.notice ?? '')?.[0];
  if (failure) return `reported: ${failure}`;
  const isHidden = config.hooks.secrets && secretMatcher(secretFiles([], config.secrets.allow))(SAMPLE_SECRET);
  return isGuard(trial) && isHidden && !stdout.includes('"deny"') ? `let \`cat ${SAMPLE_SECRET}\` through` : undefined;
}

/** Runs one wire of ours on a sample. The result completes "The hook ...", and is undefined where all went well. */
export async function trialFault(exam: Examination, trial: Trial, standIn: string): Promise<string | undefined> {
  const { command, args, role } = trial.wire;
  const cwd = join(exam.view.root, trial.dir);
  const { ending, status, stdout, stderr } = await runChild({
    command,
    args: args?.map((arg) => arg.replace(PROJECT_DIR, () => cwd)),
    shell: !args,
    cwd,
    env: { ...exam.env, CLAUDE_PROJECT_DIR: cwd, GEMINI_PROJECT_DIR: cwd },
    input: sampleInput(trial, standIn),
    timeoutMs: TIMEOUT_MS,
  });
  if (ending === 'not-started') return `could not start ${command}`;
  if (ending !== 'exited') return `did not finish (${ending})`;
  if (status !== 0) return `exited ${status} (${causeIn(stderr)})`;
  if (role === 'hook') return hookFault(exam, trial, stdout.trim());
  if (role === 'MCP server') return stdout.includes('"inputSchema"') ? undefined : 'listed no tools';
  return stdout.trim() ? undefined : 'printed nothing';
}

/** Node prints the offending source line before the error. */
function causeIn(stderr: string): string {
  return (/^\w*Error\b.*/m.exec(stderr)?.[0] ?? stderr.trim().split('\n')[0] ?? '').slice(0, 200);
}
