import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, beforeEach, expect, test } from 'vitest';
import { LESSONS_DIR } from '../../src/base/layout.ts';
import { readLesson } from '../../src/runtime/workflows/lesson-files.ts';
import { configure, folder, git, harness, read, write } from '../support/project.js';
import { conversation, loopProject } from './fixture.js';

let dir;
let chat;
beforeAll(() => {
  dir = loopProject();
});
beforeEach(() => {
  git(dir, 'checkout', '-q', '.');
  rmSync(join(dir, LESSONS_DIR), { recursive: true, force: true });
  chat = conversation(dir);
});

const save = (name, triggers, body) =>
  write(dir, { [`${LESSONS_DIR}/${name}.md`]: `---\ntriggers: ${triggers}\n---\n${body}\n` });

test('a saved lesson comes back once in each conversation whose prompt holds a trigger', () => {
  const args = ['learn', 'drift', '--trigger', 'P3005', 'said "no", twice'];
  expect(harness(dir, args, { input: 'Reset the database first.' }).code).toBe(0);
  expect(chat.prompt('add a column')).toEqual({});
  expect(chat.prompt('why do I get p3005?').context).toContain('Reset the database first.');
  expect(chat.prompt('P3005 again')).toEqual({});
  expect(conversation(dir, 'codex').prompt('it said "no",  twice').context).toContain('Reset the database');
});

test('a trigger matches whole words, plurals, and inside Korean', () => {
  save('api', 'api, 결제', 'Version it.');
  const recalls = (prompt) => conversation(dir).prompt(prompt).context !== undefined;
  expect(['rapid apiary', 'both APIs', 'api를 고쳐', '결제가 안 돼'].map(recalls)).toEqual([false, true, true, true]);
});

test('of 200 matches the best come first, within the budget, and the rest wait', () => {
  for (let n = 0; n < 200; n++) save(`lesson-${n}`, n === 150 ? 'cache, redis' : 'cache', `${'x'.repeat(400)}`);
  const paths = ({ context }) => context.match(/lesson-\d+/g);
  const first = chat.prompt('the redis cache');
  expect(first.context.length).toBeLessThanOrEqual(3000);
  expect(paths(first)[0]).toBe('lesson-150');
  expect(paths(chat.prompt('the cache')).filter((path) => paths(first).includes(path))).toEqual([]);

  const crowded = conversation(dir).prompt('ralph ccg ralplan the cache').context;
  expect(crowded.length).toBeLessThan(9999);
  expect(crowded).toMatch(/# Ralph[\s\S]*# Ralplan[\s\S]*lesson-/);
});

test('a lesson larger than the budget is named, not cut', () => {
  save('huge', 'cache', 'x'.repeat(50_000));
  expect(chat.prompt('the cache').context).toContain(`Read ${LESSONS_DIR}/huge.md`);
});

test('an edit to a trigger holds from the next prompt', () => {
  save('store', 'redis', 'Flush it.');
  expect(chat.prompt('the mongo store')).toEqual({});
  save('store', 'mongo', 'Flush it.');
  expect(chat.prompt('the mongo store').context).toContain('Flush it.');
});

test('the switch turns lessons off', () => {
  save('api', 'api', 'Version it.');
  configure(dir, { hooks: { lessons: false } });
  expect(chat.prompt('the api')).toEqual({});
});

test.each([
  '---\ntriggers: [C#, "it\'s, odd"]\n---\nBody',
  "---\nname: x\ntriggers:\n- C# # the language\n\n- 'it''s, odd'\ntags: [other]\n---\n\nBody\n",
  "---\ntriggers:\n  - C#\n  - it's, odd\n---\nBody",
  '\uFEFF\r\n--- \r\nTriggers:\r\n\t[\r\n\t"C#",\r\n\t"it\'s, odd"\r\n]\r\n---\r\nBody\r\n',
])('a lesson written by hand is read alike: %j', (text) => {
  const lesson = readLesson(folder({ 'a.md': text }), 'a.md');
  expect(lesson).toEqual({ triggers: ['C#', "it's, odd"], body: 'Body' });
});

test('learn masks secret values, and never overwrites a lesson', () => {
  write(dir, { '.env': 'API_TOKEN=canary-9f8e7d6c5b4a3210\n' });
  const learn = (text) => harness(dir, ['learn', 'token', '--trigger', '401', '--text', text]);
  expect(learn('Send canary-9f8e7d6c5b4a3210 as the bearer.').code).toBe(0);
  expect(learn('Other.')).toMatchObject({ code: 2, stderr: expect.stringContaining('exists') });
  expect(read(dir, `${LESSONS_DIR}/token.md`)).toMatch(/Send \[.*masked.*\] as the bearer/);
  expect(harness(dir, ['learn', '--list']).stdout).toBe(`${LESSONS_DIR}/token.md: 401\n`);
});

test.each([
  [['../up', '--trigger', 'cache', '--text', 'x'], 'Name the lesson'],
  [['a', '--text', 'x'], '--trigger'],
  [['a', '--trigger', 'cache'], 'empty'],
  [['a', '--trigger', 'cache', '--text', 'x'.repeat(2001)], 'Shorten'],
])('learn refuses bad input and writes nothing (%#)', (args, cause) => {
  expect(harness(dir, ['learn', ...args])).toMatchObject({ code: 2, stderr: expect.stringContaining(cause) });
  expect(existsSync(join(dir, LESSONS_DIR))).toBe(false);
});
