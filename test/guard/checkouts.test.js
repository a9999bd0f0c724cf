import { spawnSync } from 'node:child_process';
import { existsSync, rmSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { commit, ENV, folder, git, hook, read, readJson, write } from '../support/project.js';
import { claudeShell, handOff, SECRET, shipped } from './events.js';

const afterShell = (stdout, cwd) => ({
  hook_event_name: 'PostToolUse',
  tool_name: 'Bash',
  tool_input: { command: 'npm start' },
  tool_response: { stdout, stderr: '', interrupted: false },
  cwd,
});

test('in a clone elsewhere, with the first copy gone, each hook runs as its client would start it', () => {
  const { root } = shipped({}, ['--agents', 'claude,codex,gemini', '--with', 'workflows,hud']);
  handOff(root);
  commit(root);
  const clone = folder({}, 'a clone 복제');
  git(clone, 'clone', '-q', root, '.');
  rmSync(root, { recursive: true });

  for (const file of ['.claude/settings.json', '.codex/hooks.json', '.gemini/settings.json']) {
    const events = Object.entries(readJson(clone, file).hooks);
    expect(events.length).toBeGreaterThan(3);
    for (const [name, [{ hooks }]] of events) {
      const [{ command, args = [] }] = hooks;
      const cwd = join(clone, 'src');
      const tool_name = file.includes('gemini') ? 'run_shell_command' : 'Bash';
      const input = JSON.stringify({
        hook_event_name: name,
        session_id: 's',
        cwd,
        tool_name,
        tool_input: { command: 'git push' },
      });
      const filled = args.map((arg) => arg.replace('${CLAUDE_PROJECT_DIR}', clone));
      const run = spawnSync(command, filled, { cwd, env: ENV, input, encoding: 'utf8', shell: args.length === 0 });
      expect([run.status, run.stderr], `${file} ${name}`).toEqual([0, '']);
      expect(run.stdout).not.toContain('hook failed');
      if (name === 'SessionStart') expect(run.stdout).toContain('Fix the totals');
      if (name === 'PreToolUse' || name === 'BeforeTool') expect(run.stdout).toContain('"deny"');
    }
  }
});

test('a deep folder gets the same decisions, and no state of its own', () => {
  const { root } = shipped({ 'src/a/b/c/file.js': '' });
  write(root, { '.env': `API_KEY=${SECRET}\n` });
  const deep = join(root, 'src/a/b/c');
  const decisions = ['git push', 'cat ../../../../.e*', 'cat file.js'].map(
    (line) => claudeShell(root, line, deep).decision,
  );
  expect(decisions).toEqual(['ask', 'deny', 'pass']);
  expect(hook(root, 'claude', afterShell(`key ${SECRET}`, deep)).reply.hookSpecificOutput.updatedToolOutput).toEqual({
    stdout: 'key [agent-harness:masked API_KEY]',
    stderr: '',
    interrupted: false,
  });
  expect(hook(root, 'claude', afterShell('Listening on 3000', deep)).reply).toEqual({});
  expect(existsSync(join(deep, '.agent-harness'))).toBe(false);
});

test("a linked worktree is judged by its own handoff and keeps its own state, and the main checkout's secrets are masked", () => {
  const { root } = shipped();
  write(root, { '.env': `API_KEY=${SECRET}\n` });
  const worktree = join(root, '.claude/worktrees/agent-1');
  git(root, 'worktree', 'add', '-q', '-b', 'feature', worktree);
  handOff(worktree);
  const decisions = ['git push origin HEAD', 'git push origin HEAD:main', 'cat ../../../.env'];
  expect(decisions.map((line) => claudeShell(root, line, worktree).decision)).toEqual(['pass', 'deny', 'deny']);
  expect(hook(root, 'claude', afterShell(SECRET, worktree)).stdout).toContain('masked API_KEY');
  expect([worktree, root].map((dir) => existsSync(join(dir, '.agent-harness/local/cache')))).toEqual([true, false]);
});

test('the hook follows a change to its handlers, and survives a damaged code cache', () => {
  const { root } = shipped({ '.env': '' });
  const handlers = '.agent-harness/hook-handlers.cjs';
  expect(claudeShell(root, 'cat .env').reason).toContain('is a secret file');
  write(root, { [handlers]: read(root, handlers).replace('is a secret file', 'is a SECRET file') });
  expect(claudeShell(root, 'cat .env').reason).toContain('is a SECRET file');
  truncateSync(join(root, '.agent-harness/local/cache/hook-handlers.bin'), 5000);
  expect(claudeShell(root, 'cat .env').reason).toContain('is a SECRET file');

  write(root, { [handlers]: '<<<<<<< HEAD\n' });
  expect(['npm test', 'true\ngit push'].map((command) => claudeShell(root, command).code)).toEqual([1, 2]);
});
