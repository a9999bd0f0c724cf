import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { commit, configure, folder, git, hook, read, write } from '../support/project.js';
import {
  briefing,
  claudeWrites,
  codexPatches,
  editLog,
  gate,
  LOG,
  must,
  open,
  project,
  shown,
  verifyAndApprove,
} from './fixture.js';

const DENIED = { permissionDecision: 'deny' };
const ranInShell = (dir, client, command) =>
  hook(dir, client, { hook_event_name: 'PostToolUse', tool_name: 'Bash', tool_input: { command } }).stdout;

describe('the briefing', () => {
  test('with no handoff gives the branch and recent commits in under 250 bytes', () => {
    const dir = project();
    expect(briefing(dir)).toMatch(/^No handoff is open\.\nBranch main\. Recent commits:\n\w+ set up\n/);
    for (let count = 0; count < 3; count++) commit(dir, '長い件名'.repeat(40));
    expect(Buffer.byteLength(briefing(dir))).toBeLessThan(250);
  });

  test('follows a switch, a commit and packed refs from one start to the next', () => {
    const dir = project();
    expect(briefing(dir)).toBe(briefing(dir));
    git(dir, 'switch', '-qc', 'feature');
    expect(briefing(dir)).toContain('Branch feature.');
    for (const subject of ['first', 'second']) {
      commit(dir, subject);
      git(dir, 'pack-refs', '--all');
      expect(briefing(dir)).toContain(subject);
    }
    git(dir, 'switch', '-q', '--detach');
    expect(briefing(dir)).toContain('Detached HEAD');
  });

  test('gives the handoff and whether its evidence still holds, also on resume and compaction', () => {
    const dir = project();
    open(dir, { flags: ['--next', 'Read the cart'] });
    expect(briefing(dir, 'codex')).toMatch(/Add totals\nIt is yours.*none yet.*src\/\*\*.*Read the cart.*Branch main/s);
    must(dir, ['verify']);
    expect(briefing(dir, 'claude', { source: 'resume' })).toMatch(/binds codex.*verify: passed/s);
    write(dir, { 'src/cart.js': 'totals\n' });
    expect(briefing(dir, 'claude', { source: 'compact' })).toContain('stale');
  });

  test('of a 5 MB log is short, with the current state first and the latest note', () => {
    const dir = project();
    open(dir);
    must(dir, ['handoff', 'note', 'the last word']);
    editLog(dir, '### Notes\n\n', `### Notes\n\n${'- an old note, 古いメモ\n'.repeat(100_000)}`);
    write(dir, { [LOG]: 'Free text above the entry.\n'.repeat(100_000) + read(dir, LOG) });
    const text = briefing(dir);
    expect(text).toMatch(/^Open handoff .*Add totals.*the last word$/s);
    expect(text.length).toBeLessThan(6500);
  });
});

describe('before an edit', () => {
  test("the named agent is held to the scope, Next.js folders and Codex's patches included", () => {
    const dir = project();
    open(dir, { scope: ['app/(shop)/[id]/**', 'src/**'], flags: ['--forbid', 'src/db/**', '--delete', 'old.js'] });
    const allowed = ['app/(shop)/[id]/page.tsx', LOG, '.agent-harness/notes/a.md', join(folder(), 'scratch.txt')];
    expect(codexPatches(dir, allowed.map((path) => `*** Add File: ${path}\n+x`).join('\n'))).toEqual({});
    expect(codexPatches(dir, '*** Delete File: old.js')).toEqual({});
    for (const [patch, path] of [
      ['*** Add File: src/ok.js\n+x\n*** Add File: app/shop/i/page.tsx\n+x', 'app/shop/i/page.tsx'],
      ['*** Update File: src/cart.js\n*** Move to: lib/cart.js', 'lib/cart.js'],
      ['*** Add File: src/db/a.js\n+x', 'src/db/a.js'],
      ['*** Update File: old.js\n+x', 'old.js'],
      ['*** Delete File: src/../docs/guide.md', 'docs/guide.md'],
    ]) {
      const permissionDecisionReason = expect.stringContaining(`your handoff: ${path}.`);
      expect(codexPatches(dir, patch)).toMatchObject({ ...DENIED, permissionDecisionReason });
    }
  });

  test('a link in the scope does not lead out of it', () => {
    const dir = project();
    symlinkSync(join(dir, 'docs'), join(dir, 'src/manual'), 'junction');
    open(dir, { to: 'claude' });
    expect(claudeWrites(dir, 'src/manual/new/page.md')).toMatchObject(DENIED);
  });

  test('another agent that edits inside the scope is told, and can no longer approve', () => {
    const dir = project();
    open(dir);
    expect(claudeWrites(dir, 'src/cart.js')).toEqual({
      hookEventName: 'PreToolUse',
      additionalContext: expect.stringContaining('Overlap: src/cart.js'),
    });
    verifyAndApprove(dir, 'claude');
    expect(gate(dir)).toMatchObject({ unmet: ['review'], implementers: ['codex', 'claude'] });
  });

  test('so is one that edits inside it through the shell', () => {
    const dir = project();
    open(dir);
    expect(ranInShell(dir, 'claude', 'cat src/cart.js > docs/copy.md')).toBe('');
    expect(ranInShell(dir, 'claude', 'sed -i s/a/b/ src/cart.js')).toContain('Overlap: src/cart.js');
    expect(shown(dir)).toMatchObject([{ implementers: ['codex', 'claude'] }]);
  });

  test('another agent works freely outside the scope, and the gate only remarks on it', () => {
    const dir = project();
    open(dir);
    expect(claudeWrites(dir, 'docs/guide.md')).toEqual({});
    write(dir, { 'docs/guide.md': 'more\n' });
    claudeWrites(dir, 'docs/guide.md', { hook_event_name: 'PostToolUse', tool_response: {} });
    verifyAndApprove(dir, 'claude');
    expect(gate(dir)).toMatchObject({ code: 0, remarks: [expect.stringContaining('docs/guide.md')] });
  });

  test("another agent's file breaks the scope once the named agent has changed it too", () => {
    const dir = project();
    open(dir);
    write(dir, { 'docs/guide.md': 'more\n' });
    ranInShell(dir, 'claude', 'echo more > docs/guide.md');
    expect(gate(dir).unmet).not.toContain('scope');
    ranInShell(dir, 'codex', 'echo more > docs/guide.md');
    expect(gate(dir).unmet).toContain('scope');
  });

  test("a teammate's handoff is listed, and binds only once it is taken", () => {
    const dir = project();
    open(dir, { to: 'claude' });
    git(dir, 'config', 'user.email', 'mate@example.com');
    expect(briefing(dir)).toMatch(/Add totals \(a teammate's/);
    expect(claudeWrites(dir, 'docs/guide.md')).toEqual({});
    must(dir, ['handoff', 'take']);
    expect(claudeWrites(dir, 'docs/guide.md')).toMatchObject(DENIED);
  });

  test('a deep folder and a linked worktree get the same decisions, and state lands in that checkout', () => {
    const dir = project();
    open(dir);
    commit(dir);
    const linked = join(folder(), 'linked');
    git(dir, 'worktree', 'add', '-q', linked);
    const cwd = join(linked, 'src', 'deep');
    mkdirSync(cwd);
    expect(codexPatches(dir, '*** Add File: a.js\n+x', { cwd })).toEqual({});
    expect(codexPatches(dir, '*** Add File: ../../a.js\n+x', { cwd })).toMatchObject(DENIED);
    claudeWrites(dir, '', { cwd, tool_input: { file_path: join(cwd, 'a.js') } });
    must(dir, ['verify'], { cwd });
    expect(shown(linked)).toMatchObject([{ implementers: ['codex', 'claude'], evidence: [{ passed: true }] }]);
    expect(git(dir, 'status', '--porcelain')).toBe('');
  });

  test('a damaged log tells the user and blocks no edit', () => {
    const dir = project();
    editLog(dir, `<!-- handoff:list -->`, '<!-- handoff:start lost -->');
    const event = { hook_event_name: 'PreToolUse', tool_name: 'Write', tool_input: { file_path: 'a.js' } };
    const { reply } = hook(dir, 'claude', event);
    expect(reply.systemMessage).toContain('<!-- handoff:end lost -->');
    expect(reply.hookSpecificOutput?.permissionDecision).toBeUndefined();
    expect(briefing(dir)).toContain('<!-- handoff:end lost -->');
  });

  test('the check can be switched off', () => {
    const dir = project();
    open(dir, { to: 'claude' });
    configure(dir, { hooks: { scope: false } });
    expect(claudeWrites(dir, 'docs/guide.md')).toEqual({});
  });
});
