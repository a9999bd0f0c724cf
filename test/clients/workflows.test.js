import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { configure, git, installed, installer, write } from '../support/project.js';
import { loopProject, VERIFY } from '../workflows/fixture.js';
import { CLIENT_BIN, claude, codex, drive, gemini, newHome, opencode, run, withModels } from './drivers/index.js';

const CLAIM = 'Done. All tests pass.';
const CANARY = 'Reset the database before the seed';

let dir;
beforeAll(() => {
  dir = loopProject(['--agents', 'claude,codex,gemini,opencode']);
  write(dir, { '.agent-harness/lessons/seed.md': `---\ntriggers: answer\n---\n${CANARY}\n` });
});
beforeEach(() => git(dir, 'checkout', '-q', '.'));

const answer = (client, value) => client.shell(`echo ${value} > answer.txt`);
const lastRequest = (run) => JSON.stringify(run.requests.at(-1));

describe.each([claude, codex, gemini])('$id', (client) => {
  test('ralph carries on while verify fails though the model claims success, and stops on the pass', async () => {
    const steps = [CLAIM, client.shell(VERIFY), CLAIM, answer(client, 42), client.shell(VERIFY), CLAIM];
    const run = await drive(client, { cwd: dir, prompt: 'ralph find the answer', steps });
    expect([run.count('# Ralph'), run.count('# Ultrawork'), run.count(CANARY)]).toEqual([1, 1, 1]);
    expect(run.saw('iteration 3 of 20. You are not done: verify fails')).toBe(true);
    expect(run.requests).toHaveLength(steps.length);
  });

  test('ralph stops at the cap', async () => {
    configure(dir, { workflows: { maxIterations: 3 } });
    const steps = [1, 2, 3, 4].flatMap((value) => [answer(client, value), CLAIM]);
    const run = await drive(client, { cwd: dir, prompt: 'ralph find the answer', steps });
    expect(run.saw('iteration 3 of 3'), run.output).toBe(true);
    expect(run.requests).toHaveLength(6);
  });
});

test.each([
  [claude, '/ralph find it'],
  [codex, '$ralph find it'],
])('the command starts the loop, which ends for want of progress (%#)', async (client, prompt) => {
  const run = await drive(client, { cwd: dir, prompt });
  expect([run.count('# Ralph'), run.count('# Ultrawork')]).toEqual([1, 1]);
  expect(run.requests).toHaveLength(4);
});

// `opencode run` exits when the agent first stops, so the loop needs a server that outlives it, as the TUI has.
test('opencode: ralph carries on while verify fails, and stops on the pass', async () => {
  const steps = [CLAIM, opencode.shell(VERIFY), CLAIM, answer(opencode, 42), opencode.shell(VERIFY), CLAIM];
  await withModels({ cwd: dir }, [[opencode, { steps }]], async (env, { opencode: model }) => {
    const program = join(CLIENT_BIN, 'opencode');
    const server = spawn(program, ['serve'], { cwd: dir, env, detached: true, stdio: ['ignore', 'pipe', 'ignore'] });
    try {
      let url;
      while (!url) url = /http:\S+/.exec(await once(server.stdout, 'data'))?.[0];
      const args = [...opencode.args, '--attach', url, '--command', 'ralph'];
      await run(program, args, { cwd: dir, env, input: 'find the answer' });
      const loops = () =>
        readdirSync(join(dir, '.agent-harness/local/sessions')).filter((name) => /^ses.*modes/.test(name));
      await expect.poll(loops, { timeout: 120_000 }).toEqual([]);
    } finally {
      process.kill(-server.pid, 'SIGKILL');
    }
    expect([model.count('# Ralph'), model.count('# Ultrawork'), model.count(CANARY)]).toEqual([1, 1, 1]);
    expect(model.saw('iteration 3 of 20. You are not done: verify fails')).toBe(true);
    expect(model.requests).toHaveLength(steps.length);
  });
});

describe.each([
  {
    client: claude,
    resume: (run) => [...claude.args, '--resume', JSON.parse(run.stdout).session_id],
    args: [...claude.args, '--output-format', 'json'],
  },
  {
    client: codex,
    resume: (run) => ['exec', '--json', 'resume', /"thread_id":"(.+?)"/.exec(run.stdout)[1], '-'],
    args: codex.args,
  },
])('$client.id, with a loop that an error cut short', ({ client, args, resume }) => {
  const interrupted = async () => {
    const home = newHome();
    const steps = (_body, index) => (index === 0 ? CLAIM : { status: 400 });
    const run = await drive(client, { cwd: dir, home, args, prompt: 'ralph find it', steps });
    expect(run.saw('iteration 2 of 20')).toBe(true);
    return (prompt) => drive(client, { cwd: dir, home, args: resume(run), prompt });
  };

  test('a second conversation is not affected, and the first goes on', async () => {
    const send = await interrupted();
    const second = await drive(client, { cwd: dir, prompt: 'say hello' });
    expect(second.requests).toHaveLength(1);
    expect(second.saw('ralph, iteration')).toBe(false);
    if (client === claude) await send('/compact');
    expect(lastRequest(await send('go on'))).toMatch(/loop is still on[\s\S]*iteration 3 of 20/);
  });

  test('cancelomc ends it', async () => {
    const run = await (await interrupted())('cancelomc');
    expect(run.saw('the user cancelled ralph + ultrawork')).toBe(true);
    expect(run.requests).toHaveLength(1);
  });
});

test("the packs shadow none of Claude Code's commands, and add at most 1,200 bytes to its first request", async () => {
  const cwd = installed({ 'README.md': 'x\n' });
  const args = ['-p', '--output-format', 'stream-json', '--verbose'];
  const look = async () => {
    const run = await drive(claude, { cwd, args });
    const { slash_commands } = JSON.parse(run.stdout.split('\n').find((line) => line.includes('"init"')));
    return { commands: new Set(slash_commands).size, bytes: Buffer.byteLength(JSON.stringify(run.requests[0])) };
  };
  const before = await look();
  installer(cwd, ['--yes', '--with', 'workflows,hud']);
  git(cwd, 'add', '-A');
  git(cwd, 'commit', '-q', '--amend', '--no-edit');
  const after = await look();
  expect(after.commands - before.commands).toBe(12);
  expect(after.bytes - before.bytes).toBeLessThanOrEqual(1200);
});
