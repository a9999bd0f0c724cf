import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { commit, configure, git, hook, node, write } from '../support/project.js';
import { claudeShell, handOff, PROFILE, SECRET, shipped, verifyAndApprove } from './events.js';

const decisionOn = (root, command, options) => claudeShell(root, command, root, options).decision;

test('with no handoff the user is asked, and told what is unmet', () => {
  const { decision, reason } = claudeShell(shipped().root, 'git push');
  expect(decision).toBe('ask');
  expect(reason).toMatch(/UNMET verify[\s\S]*UNMET review/);
});

test('with a handoff, a push is denied until the commit that it ships is verified and approved', () => {
  const { root } = shipped();
  handOff(root);
  write(root, { 'src/a.js': '2\n', 'src/b.js': '2\n' });
  expect(claudeShell(root, 'git push')).toMatchObject({
    decision: 'deny',
    reason: expect.stringContaining('harness.cjs verify'),
  });

  verifyAndApprove(root);
  expect(decisionOn(root, 'npm publish')).toBe('ask');
  expect(decisionOn(root, 'git add -A && git commit -m a && git push')).toBe('ask');
  expect(decisionOn(root, 'git commit -am a && git push')).toBe('deny');

  git(root, 'add', 'src/a.js', 'CLAUDE_CODE_HANDOFF.md');
  git(root, 'commit', '-qm', 'a part');
  expect(claudeShell(root, 'git push')).toMatchObject({
    decision: 'deny',
    reason: expect.stringContaining('src/b.js'),
  });

  commit(root);
  expect(claudeShell(root, 'git push')).toMatchObject({ decision: 'ask', reason: expect.stringContaining('is open') });
  expect(decisionOn(root, 'echo 3 > src/a.js && git add -A && git commit -m a && git push')).toBe('deny');
  expect(decisionOn(root, 'git push', { env: { AGENT_HARNESS_DELEGATE: '1' } })).toBe('deny');
});

test("a merge is judged by the merged branch's content and evidence", () => {
  const { root } = shipped();
  git(root, 'switch', '-qc', 'feature');
  handOff(root);
  write(root, { 'src/a.js': '2\n' });
  commit(root);
  const line = 'git checkout main && git merge feature && git push';
  expect(decisionOn(root, line)).toBe('deny');
  verifyAndApprove(root);
  commit(root);
  expect(decisionOn(root, line)).toBe('ask');
  git(root, 'switch', '-q', 'main');
  expect(claudeShell(root, 'git merge feature').reason).toContain('is open');
});

test('a pull request is judged by its own commit where that is known, and otherwise the user is warned', () => {
  const { root } = shipped();
  handOff(root);
  commit(root);
  const unverified = git(root, 'rev-parse', 'HEAD');
  write(root, { 'src/a.js': '2\n' });
  expect(decisionOn(root, 'gh pr merge 12')).toBe('deny');
  verifyAndApprove(root);
  commit(root);
  expect(claudeShell(root, 'gh pr merge 12')).toMatchObject({
    decision: 'ask',
    reason: expect.stringContaining('not known offline'),
  });
  expect(decisionOn(root, `gh pr merge 12 --match-head-commit ${unverified}`)).toBe('deny');
  git(root, 'update-ref', 'refs/pull/12/head', unverified);
  expect(decisionOn(root, 'gh pr merge 12')).toBe('deny');
});

test('with no verify fence the guard asks rather than denies', () => {
  const { root } = shipped();
  write(root, { [PROFILE]: 'No checks.\n' });
  commit(root);
  handOff(root);
  expect(decisionOn(root, 'git push')).toBe('ask');
});

test('switched off, the gate lets a push through, but not from a running loop', () => {
  const { root } = shipped({}, ['--with', 'workflows']);
  configure(root, { hooks: { gate: false } });
  expect(decisionOn(root, 'git push')).toBe('pass');
  hook(root, 'claude', { hook_event_name: 'UserPromptSubmit', prompt: 'ralph: fix the totals' });
  expect(claudeShell(root, 'git push')).toMatchObject({ decision: 'deny', reason: expect.stringContaining('loop') });
});

test('clients that cannot ask leave the command to the user', () => {
  const { root } = shipped();
  const send = (client, hook_event_name, tool_name) =>
    hook(root, client, { hook_event_name, tool_name, tool_input: { command: 'git push' } }).reply;
  const reason = expect.stringContaining('ask the user to run it');
  expect(send('codex', 'PreToolUse', 'Bash').hookSpecificOutput).toMatchObject({
    permissionDecision: 'deny',
    permissionDecisionReason: reason,
  });
  expect(send('gemini', 'BeforeTool', 'run_shell_command')).toEqual({ decision: 'deny', reason });
  expect(send('opencode', 'PreToolUse', 'bash')).toEqual({ deny: reason });
});

describe('a fault', () => {
  test.each(['config.json', 'policy.json'])('in %s is reported, and every guard stays on', (file) => {
    const { root } = shipped({ '.env': `API_KEY=${SECRET}\n` });
    write(root, { [`.agent-harness/${file}`]: '{"hooks": ' });
    expect(claudeShell(root, 'npm test')).toMatchObject({ decision: 'pass', notice: expect.stringContaining(file) });
    expect([decisionOn(root, 'git push'), decisionOn(root, 'cat .env')]).toEqual(['ask', 'deny']);
  });

  test('in the log shuts the gate, and stops no other work', () => {
    const { root } = shipped();
    rmSync(join(root, 'CLAUDE_CODE_HANDOFF.md'));
    write(root, { 'CLAUDE_CODE_HANDOFF.md/file': '' });
    expect(claudeShell(root, 'npm publish')).toMatchObject({
      decision: 'deny',
      notice: expect.stringContaining('HANDOFF'),
    });
    expect(decisionOn(root, 'git push origin HEAD:feature')).toBe('pass');
    const edit = { hook_event_name: 'PreToolUse', tool_name: 'Write', tool_input: { file_path: join(root, 'a.js') } };
    expect(hook(root, 'claude', edit).reply).toEqual({ systemMessage: expect.stringContaining('HANDOFF') });
  });

  test('in the input refuses only what may be a push', () => {
    const { root } = shipped();
    const cutOff = (command) =>
      node(root, ['.agent-harness/hook.cjs', 'claude'], {
        input: `{"hook_event_name":"PreToolUse","tool_input":{"command":"${command}`,
      });
    expect(cutOff('ls')).toMatchObject({ code: 1, stderr: expect.stringContaining('the hook failed') });
    expect(cutOff('git push').code).toBe(2);
    expect(decisionOn(root, `${'$('.repeat(99)}git push`)).toBe('deny');
  });
});

test('a patch that Codex sends through the shell is an edit, and hides no command after it', () => {
  const { root } = shipped();
  handOff(root);
  const send = (path, after = '') => {
    const command = `apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: ${path}\n+a\n*** End Patch\nEOF\n${after}`;
    const event = { hook_event_name: 'PreToolUse', tool_name: 'Bash', tool_input: { command } };
    return hook(root, 'codex', event).reply.hookSpecificOutput?.permissionDecisionReason;
  };
  expect(send('src/b.js')).toBeUndefined();
  expect(send('b.js')).toContain('scope');
  expect(send('src/b.js', 'git push')).toContain('pushes to main');
});
