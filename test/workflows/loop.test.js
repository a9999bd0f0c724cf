import { renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { PROFILE_FILE } from '../../src/base/layout.ts';
import { waitsForUser } from '../../src/runtime/workflows/user-wait.ts';
import { configure, git, harness, readJson, tree, write } from '../support/project.js';
import { conversation, loopProject } from './fixture.js';

let dir;
let chat;
beforeAll(() => {
  dir = loopProject();
});
beforeEach(() => {
  git(dir, 'checkout', '-q', '.');
  chat = conversation(dir);
});

const answer = (value) => write(dir, { 'answer.txt': `${value}\n` });
const ended = (reason) => ({ refusal: undefined, notice: expect.stringContaining(reason) });
const edited = () =>
  chat.send('PostToolUse', { tool_name: 'Write', tool_input: { file_path: join(dir, 'check.cjs') } });

test('a loop goes on while verify fails, whatever the agent claims, and ends on the pass', () => {
  chat.prompt('ralph find the answer');
  expect(chat.stop().refusal).toMatch(/iteration 2 of 20.*verify has not run[\s\S]*ralph find the answer/);
  expect(harness(dir, ['verify']).code).toBe(1);
  expect(chat.stop('Done. All tests pass.', { stop_hook_active: true }).refusal).toContain('verify fails');
  answer(42);
  harness(dir, ['verify']);
  expect(chat.stop()).toMatchObject(ended('ralph ended at iteration 3: verify passed'));
  expect(chat.stop()).toEqual({});
});

test('a pass from before the request, or from before the last edit, ends nothing', () => {
  answer(42);
  expect(harness(dir, ['verify']).code).toBe(0);
  chat.prompt('autopilot add a feature');
  expect(chat.stop().refusal).toContain('from before this request');
  harness(dir, ['verify']);
  answer(' 42');
  expect(chat.stop().refusal).toContain('verify has not run');
});

test('a loop ends at its cap, and no other check prolongs the turn', () => {
  configure(dir, { workflows: { maxIterations: 2 } });
  chat.prompt('ralph find the answer');
  expect(chat.stop().refusal).toContain('iteration 2 of 2');
  edited();
  expect(chat.stop()).toMatchObject(ended('iteration cap'));
});

test('a loop ends after iterations in a row that change nothing', () => {
  configure(dir, { workflows: { maxStalls: 2 } });
  chat.prompt('ralph find the answer');
  chat.stop();
  expect(chat.stop().refusal).toContain('No file has changed');
  answer(1);
  expect(chat.stop().refusal).not.toContain('No file has changed');
  expect(chat.stop().refusal).toBeDefined();
  expect(chat.stop()).toMatchObject(ended('no progress in 2 iterations'));
});

test('a loop ends when the agent waits for the user', () => {
  chat.prompt('ralph find the answer');
  expect(chat.stop('Which database should this use?')).toMatchObject(ended('waiting for you'));
});

test('a loop that has no verify fence says so rather than spin', () => {
  write(dir, { [PROFILE_FILE]: '# Profile\n' });
  chat.prompt('ralph find the answer');
  expect(chat.stop()).toMatchObject(ended(`add a verify fence to ${PROFILE_FILE}`));
});

test('a loop outside a git repository ends with the cause', () => {
  chat.prompt('ralph find the answer');
  renameSync(join(dir, '.git'), join(dir, '..', 'git'));
  const reply = chat.stop();
  renameSync(join(dir, '..', 'git'), join(dir, '.git'));
  expect(reply).toMatchObject(ended('git'));
});

test.each(['cancelomc', '/cancel', 'stop ralph', 'Stop.', 'ralph 중지해줘'])('%j cancels', (prompt) => {
  chat.prompt('ralph find the answer');
  edited();
  expect(chat.prompt(prompt).notice).toContain('ralph + ultrawork cancelled');
  expect(chat.stop()).toEqual({});
});

test('an order to stop a mode that is off is an ordinary prompt', () => {
  expect(chat.prompt('turn off autopilot')).toEqual({});
});

test('another conversation is not held by the loop, and its cancel does not end it', () => {
  chat.prompt('ralph find the answer');
  const other = conversation(dir);
  expect(other.stop()).toEqual({});
  expect(other.prompt('cancelomc').notice).toContain('nothing to cancel');
  expect(chat.stop().refusal).toContain('iteration 2');
});

test('a loop survives compaction and later prompts', () => {
  chat.prompt('ralph find the answer');
  chat.stop();
  expect(chat.send('SessionStart', { source: 'compact' }).context).toMatch(
    /iteration 2 of 20[\s\S]*find the answer[\s\S]*# Ralph/,
  );
  chat.prompt('ccg compare both ways');
  expect(chat.stop().refusal).toContain('ralph, iteration 3');
});

test('a loop expires', () => {
  chat.prompt('ralph find the answer');
  const file = `.agent-harness/local/sessions/${chat.id}.modes.json`;
  const run = readJson(dir, file);
  expect((run.expiresAt - run.loop.startedAt) / 60_000).toBeCloseTo(120, 0);
  write(dir, { [file]: { ...run, expiresAt: Date.now() - 1 } });
  expect(chat.stop()).toMatchObject(ended('expired'));
});

test('a stop to wait for background subagents costs no iteration', () => {
  chat.prompt('ralph find the answer');
  expect(chat.stop('Waiting.', { background_tasks: [{ type: 'subagent', status: 'running' }] })).toEqual({});
  expect(chat.stop().refusal).toContain('iteration 2');
});

test('the refusal, fed back as a prompt, does not restart the loop', () => {
  chat.prompt('ralph find the answer');
  expect(chat.prompt(chat.stop().refusal)).toEqual({});
  expect(chat.stop().refusal).toContain('iteration 3');
});

test('a loop never publishes', () => {
  const publish = () => chat.send('PreToolUse', { tool_name: 'Bash', tool_input: { command: 'npm publish' } });
  expect(publish().permissionDecision).toBe('ask');
  chat.prompt('ralph find the answer');
  expect(publish()).toMatchObject({
    permissionDecision: 'deny',
    permissionDecisionReason: expect.stringContaining('loop'),
  });
});

describe('a last message', () => {
  test.each([
    'I cannot reach the registry.\n\n**Waiting for you:** a login.',
    'Should the export be CSV or JSON?',
    'Which one do you want?\n\n1. Postgres\n2. SQLite',
    'Do you want me to drop the column or keep it?',
    'The migration deletes rows. Please confirm before I run it.',
    '어느 데이터베이스를 쓸까요?',
    'どちらの方式にしますか？',
  ])('waits for the user: %j', (message) => expect(waitsForUser(message)).toBe(true));

  test.each([
    '',
    'Done! Is the wording what you had in mind?',
    'I fixed two of the five. Shall I continue?',
    'The parser is in. Would you like me to add docs?',
    'That is in place. Anything else?',
    'Why did it fail? The cache was stale.\n\nI cleared it.',
    '残りも続けますか？',
  ])('does not: %j', (message) => expect(waitsForUser(message)).toBe(false));
});

test("a secret that the user pastes into the request stays out of the loop's state", () => {
  const secret = 'sk-made-up-4f9a1c7e2b8d6a30';
  write(dir, { '.env': `API_KEY=${secret}\n` });
  chat.prompt(`ralph find out why ${secret} is rejected`);
  rmSync(join(dir, '.env'));
  expect(chat.stop().refusal).toContain('[agent-harness:masked API_KEY] is rejected');
  expect(JSON.stringify(tree(join(dir, '.agent-harness/local')))).not.toContain(secret);
});
