import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { configure, git, harness, installed, installer, read, repository, write } from '../support/project.js';
import { contextOf, project, start, TASK } from './fixture.js';

test('the current task is git-ignored, and the other notes are shared', () => {
  const dir = project();
  expect(git(dir, 'check-ignore', TASK)).toBe(TASK);
  const tracked = git(dir, 'ls-files', '.agent-harness/notes').replaceAll('.agent-harness/notes/', '');
  expect(tracked.split('\n')).toEqual(['PROGRESS.md', 'architecture.md', 'conventions.md']);
});

test('an untouched or absent current task adds nothing to the briefing', () => {
  const dir = project();
  const untouched = start(dir);
  expect(contextOf(untouched)).not.toMatch(/current task/i);
  rmSync(join(dir, TASK));
  expect(start(dir).reply).toEqual(untouched.reply);
});

test.each(['startup', 'resume', 'compact'])('the current task joins the briefing on %s', (source) => {
  const dir = project();
  write(dir, {
    [TASK]: `\uFEFF${read(dir, TASK).replace('## Next', '## Next\n\n환불 고치기').replaceAll('\n', '\r\n')}`,
  });
  expect(contextOf(start(dir, source))).toContain(`The current task, from ${TASK}:\n## Next\n환불 고치기`);
});

test('a task written as one heading counts, and a long one is cut with a pointer', () => {
  const dir = project({ [TASK]: `# Fix refunds\n${'## Step\nmore\n'.repeat(100_000)}` });
  const context = contextOf(start(dir));
  expect(context).toContain('# Fix refunds');
  expect(context).toMatch(/Read the file for the rest\.]$/);
  expect(context.length).toBeLessThan(10_000);
});

test("a delegate does not get its caller's task", () => {
  const dir = project({ [TASK]: 'Fix refunds' });
  expect(contextOf(start(dir, 'startup', { env: { AGENT_HARNESS_DELEGATE: '1' } }))).not.toContain('Fix refunds');
});

test('a re-run keeps the notes, and installs the optional agents that the config names', () => {
  const notes = { [TASK]: 'mine', '.agent-harness/notes/conventions.md': 'ours' };
  const dir = project(notes);
  expect(readdirSync(join(dir, '.claude/agents'))).not.toContain('test-writer.md');
  configure(dir, { team: { agents: ['test-writer', 'db-migration-reviewer'] } });
  expect(installer(dir, ['--yes']).code).toBe(0);
  for (const [path, text] of Object.entries(notes)) expect(read(dir, path)).toBe(text);
  expect(read(dir, '.claude/agents/test-writer.md')).toMatch(/^tools:.*Edit/m);
  expect(read(dir, '.claude/agents/db-migration-reviewer.md')).not.toMatch(/^tools:.*(?:Edit|Bash)/m);
});

test('optional agents are suggested where the stack calls for them', () => {
  const summary = (files) => installer(repository(files), ['--yes']).output;
  const django = summary({ 'manage.py': 'import django\n', 'requirements.txt': 'django\npytest\n' });
  expect(django).toContain('db-migration-reviewer');
  const tested = summary({ 'package.json': { scripts: { test: 'node --test' } } });
  expect(tested).toContain('test-writer');
  expect(tested).not.toContain('db-migration-reviewer');
  expect(summary({ 'README.md': 'prose' })).not.toContain('Optional agents');
});

test('without the pack nothing of it is installed or runs', () => {
  const dir = installed({}, ['--without', 'team']);
  expect(existsSync(join(dir, '.agent-harness/notes'))).toBe(false);
  write(dir, { [TASK]: 'Fix refunds' });
  expect(contextOf(start(dir))).not.toContain('Fix refunds');
  expect(harness(dir, ['spec', 'new', 'login'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('--with team'),
  });
});
