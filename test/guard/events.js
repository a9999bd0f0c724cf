import { join } from 'node:path';
import { dispatch } from '../../src/runtime/hooks/dispatch.ts';
import { openProject } from '../../src/runtime/project.ts';
import { addOrigin, commit, harness, hook, installed, write } from '../support/project.js';

export const SECRET = 'sk-made-up-4f9a1c7e2b8d6a30';

/** The handlers' reply to a tool call, in this process. */
export function before(root, tool) {
  return dispatch({ kind: 'before-tool', client: 'claude', session: 'session-1', cwd: root, tool }, openProject(root));
}

export const shell = (root, command, syntax = 'posix', dir = '.') =>
  before(root, { kind: 'shell', command, syntax, cwd: join(root, dir) });

export const outcome = ({ deny, ask, notice }) => (deny ? 'deny' : ask ? 'ask' : (notice ?? 'pass'));

/** What the installed hook tells Claude Code about a shell command. */
export function claudeShell(root, command, cwd = root, options = {}) {
  const event = { hook_event_name: 'PreToolUse', tool_name: 'Bash', tool_input: { command }, cwd };
  const { reply, code } = hook(root, 'claude', event, options);
  const { permissionDecision: decision = 'pass', permissionDecisionReason: reason } = reply.hookSpecificOutput ?? {};
  return { code, decision, reason, notice: reply.systemMessage };
}

export const PROFILE = '.claude/rules/project-collaboration-profile.md';

/** An installed project with a passing check, whose `main` is pushed to a bare repository. */
export function shipped(files = {}, flags = []) {
  const root = installed({ 'src/a.js': '1\n', ...files }, flags);
  write(root, { [PROFILE]: '```sh verify\nnode -e 0\n```\n' });
  commit(root);
  return { root, origin: addOrigin(root) };
}

function succeed(root, args, input) {
  const { code, output } = harness(root, args, { input });
  if (code !== 0) throw new Error(`${args.join(' ')} exited ${code}: ${output}`);
}

export const handOff = (root, to = 'codex') =>
  succeed(root, [
    'handoff',
    'new',
    '--title',
    'Fix the totals',
    '--to',
    to,
    '--scope',
    'src/**',
    '--done',
    'It adds up',
  ]);

export function verifyAndApprove(root) {
  succeed(root, ['verify']);
  succeed(root, ['review', '--record', '--by', 'cross-reviewer'], '{"verdict":"approve","findings":[]}');
}
