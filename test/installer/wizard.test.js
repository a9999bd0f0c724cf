import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { folder, read, readJson, tree, write } from '../support/project.js';
import { CONFIG, edit, REVIEWER, run, script, start } from './runs.js';

const [ENTER, DOWN, CTRL_C] = ['\r', '\x1b[B', '\x03'];
const AS_TERMINAL = script(`
  Object.assign(process.stdin, { isTTY: true, setRawMode() {} });
  Object.assign(process.stdout, { isTTY: true, columns: 200, rows: 50, getColorDepth: () => (process.env.NO_COLOR ? 1 : 8) });
`);

/** Types each step's keys once its question has appeared. */
async function drive(dir, args, steps) {
  const { child, ended, output } = start(dir, args, { preload: AS_TERMINAL, env: { NO_COLOR: '1' } });
  for (const [question, keys] of steps) {
    await vi.waitFor(() => expect(output()).toContain(question), { timeout: 60_000 });
    child.stdin.write(keys);
  }
  child.stdin.end();
  return ended;
}

const QUESTIONS = ['Which agents', 'Which packs', 'Make these changes?'];

test('Enter alone gives the default setup, after a preview and without colour under NO_COLOR', async () => {
  const files = { 'package.json': { name: 'shop', dependencies: { next: '15' }, scripts: { lint: 'eslint .' } } };
  const [dir, reference] = [folder(files), folder(files)];
  const { firstTry } = run(reference);
  const { code, output } = await drive(
    dir,
    [],
    QUESTIONS.map((question) => [question, ENTER]),
  );
  expect(code).toBe(0);
  expect(tree(dir)).toEqual(tree(reference));
  expect(output).toMatch(/npm run lint[\s\S]*create {2}CLAUDE_CODE_HANDOFF\.md[\s\S]*Make these changes/);
  expect(output.trim().endsWith(firstTry)).toBe(true);
  expect(output.split('\x1b').filter((code) => /^\[3\dm/.test(code))).toEqual([]);
});

test('the answers are saved', async () => {
  const dir = folder();
  const keys = [`${DOWN} ${DOWN} ${ENTER}`, ` ${DOWN} ${ENTER}`, ENTER];
  await drive(
    dir,
    [],
    QUESTIONS.map((question, i) => [question, keys[i]]),
  );
  expect(readJson(dir, CONFIG)).toMatchObject({ agents: ['claude', 'gemini'], packs: ['core', 'routing'] });
});

test.each([0, 1, 2])('Ctrl-C at question %i writes nothing', async (last) => {
  const dir = folder();
  const steps = QUESTIONS.slice(0, last + 1).map((question, i) => [question, i === last ? CTRL_C : ENTER]);
  expect(await drive(dir, [], steps)).toMatchObject({
    code: 2,
    output: expect.stringContaining('Nothing was written'),
  });
  expect(tree(dir)).toEqual({});
});

test('it settles a conflict and restores a file, and asks nothing that a flag has answered', async () => {
  const [rule, template] = ['.claude/rules/team.md', 'kit/.claude/rules/team.md.hbs'];
  const dir = folder({ [template]: 'Old rule.\n' });
  run(dir, ['--templates', 'kit']);
  write(dir, { [template]: 'New rule.\n' });
  edit(dir, rule, () => 'My rule.\n');
  rmSync(join(dir, REVIEWER));

  const { code, output } = await drive(
    dir,
    ['--agents', 'claude,codex', '--with', 'team'],
    [
      ['Which lines should stay?', DOWN + DOWN + ENTER],
      ['Bring back', ` ${ENTER}`],
      ['Make these changes?', ENTER],
    ],
  );
  expect(code).toBe(0);
  expect(output).toMatch(/< My rule\.[\s\S]*> New rule\./);
  expect(read(dir, rule)).toBe('New rule.\n');
  expect(existsSync(join(dir, REVIEWER))).toBe(true);
});

test('remove asks first', async () => {
  const dir = folder();
  run(dir);
  expect((await drive(dir, ['remove'], [['Remove the harness?', 'n']])).code).toBe(2);
  run(dir, ['--check']);
  await drive(dir, ['remove'], [['Remove the harness?', ENTER]]);
  expect(tree(dir)).toEqual({});
});
