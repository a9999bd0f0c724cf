import { execSync } from 'node:child_process';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { slotsDir } from '../../src/runtime/delegate/running.ts';
import { statusShell } from '../../src/runtime/hud/user-status-line.ts';
import { tryLock } from '../../src/runtime/process/file-lock.ts';
import { ENV, folder, git, harness, installed, installer, node, read, readJson, write } from '../support/project.js';
import { conversation, loopProject } from '../workflows/fixture.js';

const SETTINGS = '.claude/settings.json';
const printing = (expression) => ({ statusLine: { type: 'command', command: `node -p "${expression}"` } });

let dir;
beforeAll(() => {
  dir = loopProject(['--with', 'workflows,hud']);
});

/** Runs the installed command as Claude Code does: through a shell, with the conversation's state as input. */
function statusLine(input = {}, { project = dir, cwd = project, env = {}, settings = SETTINGS } = {}) {
  const workspace = { current_dir: cwd, project_dir: project };
  const options = { cwd, env: { ...ENV, ...env }, input: JSON.stringify({ workspace, ...input }), encoding: 'utf8' };
  return execSync(readJson(project, settings).statusLine.command, options).trimEnd();
}

test('before the first answer it shows no made-up figures, from any folder', () => {
  const input = { context_window: { used_percentage: null } };
  expect(statusLine(input, { cwd: join(dir, '.claude', 'rules') })).toBe('gate unchecked');
});

test("the status line in the user's own settings is shown first, with the same input", () => {
  const home = folder({ '.claude/settings.json': printing("'mine ' + JSON.parse(fs.readFileSync(0)).session_id") });
  const expected = 'mine s1\ngate unchecked';
  expect(statusLine({ session_id: 's1' }, { env: { HOME: home, USERPROFILE: home } })).toBe(expected);
  expect(statusLine({ session_id: 's1' }, { env: { CLAUDE_CONFIG_DIR: join(home, '.claude') } })).toBe(expected);
});

test("a project's status line stays, and a personal install shows it too", () => {
  const shared = installed({ [SETTINGS]: printing("'theirs'") });
  expect(installer(shared, ['--yes', '--with', 'hud']).output).toContain('keeps its own status line');
  expect(statusLine({}, { project: shared })).toBe('theirs');

  const project = installed({ [SETTINGS]: printing("'theirs'") }, ['--local', '--with', 'hud']);
  expect(statusLine({}, { project, settings: '.claude/settings.local.json' })).toBe('theirs\ngate unchecked');
});

test("on Windows the user's command runs in Git Bash where there is one", () => {
  expect(statusShell('win32', { SHELL: 'C:\\Git\\bin\\bash.exe' })).toBe('C:\\Git\\bin\\bash.exe');
  expect(statusShell('win32', {})).toBe('powershell.exe');
});

test('input that is not JSON gives one line with the cause', () => {
  const run = node(dir, ['.agent-harness/statusline.cjs'], { input: '{' });
  expect(run).toMatchObject({ code: 0, stdout: expect.stringMatching(/^agent-harness: .*JSON.*\n$/) });
});

test('it counts the subagents that run, and forgets interrupted ones when the turn ends', () => {
  const chat = conversation(dir);
  for (const agent_id of ['a', 'b', 'c']) chat.send('SubagentStart', { agent_id });
  for (const agent_id of ['a', 'compaction']) chat.send('SubagentStop', { agent_id });
  expect(statusLine({ session_id: chat.id })).toContain('2 subagents');
  chat.stop();
  expect(statusLine({ session_id: chat.id })).not.toContain('subagent');
});

test('it counts the delegates that hold a slot', () => {
  const release = tryLock(join(slotsDir(dir), '0.lock'));
  expect(statusLine()).toContain('1 delegate |');
  release();
  expect(statusLine()).not.toContain('delegate');
});

test('it shows the mode and iteration, the handoff, the gate, context use and cost', () => {
  const chat = conversation(dir);
  chat.prompt('ralph find the answer');
  chat.stop();
  harness(dir, ['handoff', 'new', '--title', '쿠폰 만료', '--to', 'codex', '--scope', '*.txt', '--done', 'It is 42']);
  harness(dir, ['gate']);
  const figures = { context_window: { used_percentage: 41.6 }, cost: { total_cost_usd: 1.234 } };
  const shared = '쿠폰 만료 → codex | gate shut: verify, review | context 42% | $1.23';
  expect(statusLine({ session_id: chat.id, ...figures })).toBe(`ralph 2/20 + ultrawork | ${shared}`);
  expect(statusLine({ session_id: 'other', ...figures })).toBe(shared);

  const log = read(dir, 'CLAUDE_CODE_HANDOFF.md');
  write(dir, { 'CLAUDE_CODE_HANDOFF.md': `<<<<<<< HEAD\n${log}=======\n>>>>>>> other\n` });
  expect(statusLine(figures)).toMatch(/^handoff log unreadable \| .* \| \$1\.23$/);
  git(dir, 'checkout', '-q', '.');
});
