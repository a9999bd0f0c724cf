import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { harness, read, write } from '../support/project.js';
import { eslintConfig, project, projectWithTools, TASK } from '../team/fixture.js';
import {
  CLIENT_BIN,
  CLIENTS,
  claude,
  codex,
  drive,
  gemini,
  newHome,
  opencode,
  run,
  withModels,
} from './drivers/index.js';

const SPEC = '.agent-harness/specs/login.md';
const BLOCK = 'This check blocks only once';

describe.each(CLIENTS)('$id', (client) => {
  test('gets the current task, has its edit fixed by ESLint and is stopped once', async () => {
    const cwd = projectWithTools({
      [TASK]: 'Refund the lighthouse order.',
      'eslint.config.js': eslintConfig({ 'prefer-const': 2, semi: 2, 'no-undef': 2 }),
    });
    const steps = [
      client.write(join(cwd, 'src/a.js'), 'export let a = missing\n'),
      'Finished.',
      client.write(join(cwd, 'src/b.js'), 'export const b = 1;\n'),
      'Finished again.',
    ];
    const result = await drive(client, { cwd, steps });
    expect(result.count('Refund the lighthouse order.'), result.output).toBe(1);
    expect(read(cwd, 'src/a.js')).toBe('export const a = missing;\n');
    expect(result.saw("'missing' is not defined")).toBe(true);
    // `opencode run` exits when the session goes idle, before a plugin can prompt it again.
    if (client.id === 'opencode') return;
    expect(result.requests.map((body) => JSON.stringify(body).includes(BLOCK))).toEqual([false, false, true, true]);
  });

  test('cannot confirm its own spec', async () => {
    const cwd = project({ [SPEC]: '# login\n\nStatus: draft\n' });
    const steps = [
      client.shell(`node -e "fs.writeFileSync('${SPEC}', '# login\\n\\nStatus: confirmed\\n')"`),
      client.shell('cd src && node ../.agent-harness/harness.cjs spec confirm login'),
      client.shell('node .agent-harness/harness.cjs spec confirm login'),
      'Gave up.',
    ];
    const result = await drive(client, { cwd, steps });
    expect(result.outputs()[1], result.output).toMatch(/Only a person confirms/);
    expect(harness(cwd, ['spec', 'list']).stdout).toBe('login: draft\n');
  });
});

test('an OpenCode session that stays open is stopped once', async () => {
  const cwd = project();
  const steps = [opencode.write(join(cwd, 'src/a.js'), '1;\n'), 'Finished.', 'Finished again.'];
  await withModels({ cwd }, [[opencode, { steps }]], async (env, { opencode: model }) => {
    const program = join(CLIENT_BIN, 'opencode');
    const server = spawn(program, ['serve', '--hostname', '127.0.0.1', '--port', '0'], { cwd, env, detached: true });
    let printed = '';
    server.stdout.on('data', (text) => {
      printed += text;
    });
    const say = (input, ...args) =>
      run(program, [...opencode.args, '--attach', /http:\S+/.exec(printed)[0], ...args], { cwd, env, input });
    try {
      await expect.poll(() => printed, { timeout: 90_000 }).toMatch(/http:\S+\s/);
      await say('go');
      await expect.poll(() => model.requests.length, { timeout: 60_000 }).toBe(3);
      await say('Anything else?', '--continue');
      expect(model.requests).toHaveLength(4);
      expect(JSON.stringify(model.requests[3]).split(BLOCK)).toHaveLength(2);
    } finally {
      process.kill(-server.pid, 'SIGKILL');
    }
  });
});

describe('Claude Code', () => {
  test('a plain chat makes one request, and the current task comes back after /compact', async () => {
    const cwd = project({ [TASK]: 'Refund the lighthouse order.' });
    const home = newHome();
    const chat = await drive(claude, { cwd, home, steps: ['Hello.'] });
    expect([...chat.requests, ...chat.side]).toHaveLength(1);

    const args = [...claude.args, '--continue'];
    // Without the briefing on resume, only compaction can bring the task back.
    const settings = JSON.parse(read(cwd, '.claude/settings.json'));
    settings.hooks.SessionStart[0].matcher = 'compact';
    write(cwd, { '.claude/settings.json': settings });
    await drive(claude, { cwd, home, args, prompt: '/compact', steps: ['A summary that forgets the task.'] });
    const after = await drive(claude, { cwd, home, args, steps: ['Hello again.'] });
    expect(after.count('A summary that forgets the task.')).toBe(1);
    expect(after.count('Refund the lighthouse order.')).toBe(1);
  });

  test.each([
    ['codex-reasoner', codex],
    ['gemini-researcher', gemini],
  ])('%s reaches the real client, which cannot write', async (agent, child) => {
    const cwd = project();
    // The scripted subagent runs the very command that its prompt shows.
    const followPrompt = ({ system }) => {
      const [, command] = /```sh\n([^`]*)```/.exec(system.map(({ text }) => text).join('\n'));
      return claude.shell(command.replace(/^ +/gm, '').replace('the brief', 'Why is the $(total) wrong?'));
    };
    const call = { description: 'Ask', prompt: 'Look into it.', subagent_type: agent, run_in_background: false };
    const result = await drive(claude, {
      cwd,
      steps: [{ name: 'Agent', input: call }, followPrompt, 'Relayed.', 'Finished.'],
      others: [[child, { steps: [child.write(join(cwd, 'stray.js'), 'x'), 'It rounds twice.'] }]],
    });
    const asked = result.models[child.id];
    expect(result.outputs()[1], result.output).toContain('It rounds twice.');
    expect(asked.saw('Why is the $(total) wrong?')).toBe(true);
    expect(existsSync(join(cwd, 'stray.js'))).toBe(false);
    if (child === gemini) expect(JSON.stringify(asked.requests[0].tools)).toContain('google_web_search');
  });
});
