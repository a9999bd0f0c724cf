import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { beforeAll, expect, test } from 'vitest';
import { folder, installed, read } from '../support/project.js';
import { CLIENT_BIN, claude, codex, drive, gemini, newHome, opencode, withModels, writeHome } from './drivers/index.js';

const ROUTING = ['--with', 'routing', '--agents', 'claude,codex,gemini,opencode'];
const MAX_ADDED_BYTES = 1900;

let dir;
beforeAll(() => {
  dir = installed({ 'src/a.txt': 'a\n' }, ROUTING);
});

const allowing = (tools) => ['-p', '--allowedTools', tools];

test('Claude Code calls our MCP server, which runs Codex, and the file changes', async () => {
  const run = await drive(claude, {
    cwd: join(dir, 'src'),
    args: allowing('mcp__harness__delegate'),
    steps: [{ name: 'mcp__harness__delegate', input: { brief: 'THE-BRIEF' } }],
    others: [[codex, { root: dir, steps: [codex.write(join(dir, 'by-codex.txt'), 'hello\n'), 'CODEX-ANSWER'] }]],
  });
  expect(run.models.codex.saw('THE-BRIEF')).toBe(true);
  expect(read(dir, 'by-codex.txt')).toBe('hello\n');
  expect(run.outputs()[0]).toMatch(/CODEX-ANSWER.*by-codex\.txt/s);
});

const ASK = { brief: 'THE-BRIEF', to: 'claude', read_only: true };
const APPROVED = { tables: '[mcp_servers.harness]\ncommand = "node"\ndefault_tools_approval_mode = "approve"' };
const CALLS = {
  codex: { namespace: 'mcp__harness', name: 'delegate', input: ASK },
  gemini: { name: 'mcp_harness_delegate', input: ASK },
  opencode: { name: 'harness_delegate', input: ASK },
};

test.each([codex, gemini, opencode])('$id calls our MCP server, which runs Claude Code', async (client) => {
  // A stored login, since Gemini CLI keeps API keys in the environment from MCP servers.
  const home = newHome();
  writeHome(home, '.claude/settings.json', { env: { ANTHROPIC_API_KEY: 'dummy-key' } });
  const others = [[claude, { steps: ['CLAUDE-ANSWER'] }]];
  const run = await drive(client, { cwd: dir, home, ...APPROVED, steps: [CALLS[client.id]], others });
  expect(run.outputs()[0]).toContain('CLAUDE-ANSWER');
});

test.each([codex, gemini, opencode])('$id as a delegate cannot delegate through the MCP server', async (client) => {
  const env = { AGENT_HARNESS_DELEGATE: '1' };
  const run = await drive(client, { cwd: dir, env, ...APPROVED, steps: [CALLS[client.id]], others: [[claude, {}]] });
  expect(run.outputs()[0]).toContain('cannot delegate further');
});

test('our routing follows the Superpowers skill that implements a plan, and no other', async () => {
  const skill = (name) => [`skills/${name}/SKILL.md`, `---\nname: ${name}\ndescription: A step\n---\nDo the step.\n`];
  const names = ['brainstorming', 'subagent-driven-development'];
  const plugin = folder({
    '.claude-plugin/plugin.json': { name: 'superpowers' },
    ...Object.fromEntries(names.map(skill)),
  });
  const { requests } = await drive(claude, {
    cwd: dir,
    args: ['--plugin-dir', plugin, ...allowing('Skill')],
    steps: names.map((name) => ({ name: 'Skill', input: { skill: `superpowers:${name}` } })),
  });
  const routed = requests.map((body) => JSON.stringify(body).includes('dispatch the codex-generator agent'));
  expect(routed).toEqual([false, false, true]);
});

test('a routing pass follows the approval of a plan', () =>
  withModels({ cwd: dir }, [[claude, { steps: [{ name: 'ExitPlanMode', input: {} }] }]], async (env, models) => {
    // Plan mode can be left only where someone answers the prompt, so the test is Claude Code's host.
    const streams = ['--input-format', 'stream-json', '--output-format', 'stream-json', '--verbose'];
    const args = ['-p', '--permission-mode', 'plan', '--permission-prompt-tool', 'stdio', ...streams];
    const child = spawn(join(CLIENT_BIN, 'claude'), args, { cwd: dir, env, timeout: 120_000 });
    const send = (message) => child.stdin.write(`${JSON.stringify(message)}\n`);
    send({ type: 'user', message: { role: 'user', content: 'Plan it.' } });
    for await (const line of createInterface({ input: child.stdout })) {
      const { type, request_id } = JSON.parse(line);
      const response = { subtype: 'success', request_id, response: { behavior: 'allow', updatedInput: {} } };
      if (type === 'control_request') send({ type: 'control_response', response });
      if (type === 'result') child.stdin.end();
    }
    const routed = models.claude.requests.map((body) => JSON.stringify(body).includes('make a routing pass'));
    expect(routed).toEqual([false, true]);
  }));

test('codex-generator runs on the cheap model, and explorer has no tool that writes', async () => {
  const agent = (subagent_type) => ({
    name: 'Agent',
    input: { subagent_type, description: 'x', prompt: 'x', run_in_background: false },
  });
  const { requests } = await drive(claude, {
    cwd: dir,
    steps: [agent('codex-generator'), 'ok', agent('explorer'), 'ok'],
  });
  expect([requests[1].model, requests[3].model]).toEqual([
    expect.stringContaining('haiku'),
    expect.stringContaining('haiku'),
  ]);
  expect(requests[3].tools.map(({ name }) => name).sort()).toEqual(['Glob', 'Grep', 'Read']);
});

test('the explorer cannot write in OpenCode', async () => {
  const { requests } = await drive(opencode, { cwd: dir, args: [...opencode.args, '--agent', 'explorer'] });
  expect(
    requests[0].tools
      .map((tool) => tool.function.name)
      .filter((name) => /edit|write$|bash|harness/.test(name) && name !== 'todowrite'),
  ).toEqual([]);
});

test(`the pack adds at most ${MAX_ADDED_BYTES} bytes to Claude Code's first request`, async () => {
  const size = async (flags) => {
    const { requests } = await drive(claude, {
      cwd: installed({}, flags),
      args: ['-p'],
      env: { ENABLE_TOOL_SEARCH: 'false' },
    });
    return Buffer.byteLength(JSON.stringify(requests[0]));
  };
  const added = (await size(['--with', 'routing'])) - (await size([]));
  expect(added).toBeLessThanOrEqual(MAX_ADDED_BYTES);
});
