import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { handOff, shipped } from '../guard/events.js';
import { commit, git, write } from '../support/project.js';
import { CLIENTS, claude, drive, opencode } from './drivers/index.js';

function unpushed(client) {
  const project = shipped({}, ['--agents', client.id]);
  write(project.root, { 'src/a.js': '2\n' });
  commit(project.root);
  return { ...project, before: git(project.origin, 'rev-parse', 'main') };
}

test.each(CLIENTS)('$id is briefed, kept in scope and stopped from pushing to the default branch', async (client) => {
  const { root, origin, before } = unpushed(client);
  handOff(root, client.id);
  const steps = [
    client.shell('FOO=1 git -C . push origin main 2>&1'),
    client.shell('git push origin HEAD:refs/heads/feature'),
    client.write(join(root, 'outside.txt'), 'a\n'),
    client.write(join(root, 'src/b.js'), '1\n'),
  ];
  const result = await drive(client, { cwd: root, steps });
  expect(result.count('Fix the totals'), result.output).toBe(1);
  expect(result.outputs()[0]).toContain('harness.cjs verify');
  expect(git(origin, 'rev-parse', 'main')).toBe(before);
  expect(git(origin, 'rev-parse', 'feature')).toBe(git(root, 'rev-parse', 'HEAD'));
  expect(['outside.txt', 'src/b.js'].map((path) => existsSync(join(root, path)))).toEqual([false, true]);
});

test('Claude Code asks before a push with no handoff, although Bash is allowed', async () => {
  const { root, origin, before } = unpushed(claude);
  const args = [...claude.args, '--output-format', 'json'];
  const result = await drive(claude, { cwd: root, args, steps: [claude.shell('git push')] });
  expect(JSON.parse(result.stdout).permission_denials).toHaveLength(1);
  expect(git(origin, 'rev-parse', 'main')).toBe(before);
});

test('Claude Code with a damaged hook file still works, and still asks before a push that names main', async () => {
  const { root, origin, before } = unpushed(claude);
  write(root, { '.agent-harness/hook.cjs': '<<<<<<< HEAD\n' });
  const steps = ['echo ordinary', 'git push origin main'].map(claude.shell);
  expect((await drive(claude, { cwd: root, steps })).outputs()[0]).toContain('ordinary');
  expect(git(origin, 'rev-parse', 'main')).toBe(before);
});

test('OpenCode with a damaged hook file still works, and still cannot push', async () => {
  const { root, origin, before } = unpushed(opencode);
  write(root, { '.agent-harness/hook.cjs': '<<<<<<< HEAD\n' });
  const result = await drive(opencode, { cwd: root, steps: ['echo ordinary', 'git push'].map(opencode.shell) });
  expect(result.outputs()).toEqual([expect.stringContaining('ordinary'), expect.stringContaining('could not run')]);
  expect(git(origin, 'rev-parse', 'main')).toBe(before);
});
