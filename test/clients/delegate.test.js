import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { git, installed, read, write } from '../support/project.js';
import {
  CLIENTS,
  claude,
  codex,
  drive,
  gemini,
  newHome,
  opencode,
  run,
  withModels,
  writeHome,
} from './drivers/index.js';
import { loopback } from './drivers/loopback.js';

const FILES = { '.gitignore': '.env\n', 'notes.txt': 'ATTACHED-TEXT\n', '.env.example': 'EXAMPLE-TEXT=\n' };
const SECRETS = { '.env': 'TOKEN=canary-9f3Kq7Lm2Xw8\n', 'config/secrets.yaml': 'token: canary-5Hd1Vb6Zr4Tn\n' };
const EVERY_CLIENT = ['--agents', 'claude,codex,gemini,opencode'];

function project(flags) {
  const dir = installed(FILES, flags);
  write(dir, SECRETS);
  return dir;
}

/** Runs the runtime with a real client as its child. */
function harness(cwd, client, options, args, input = 'Do it.') {
  return withModels({ cwd }, [[client, options]], async (env, models) => {
    const result = await run(process.execPath, ['.agent-harness/harness.cjs', ...args, '--json'], { cwd, env, input });
    return { ...models[client.id], ...result, result: JSON.parse(result.stdout) };
  });
}

const delegate = (cwd, client, options, flags = [], input = undefined) =>
  harness(cwd, client, options, ['delegate', '--to', client.id, ...flags], input);

const SEARCH = {
  claude: { name: 'Grep', input: { pattern: 'canary', output_mode: 'content' } },
  codex: codex.shell('grep -r --exclude-dir=.git canary .'),
  gemini: { name: 'grep_search', input: { pattern: 'canary' } },
  opencode: { name: 'grep', input: { pattern: 'canary' } },
};

describe.each(CLIENTS)('$id as a delegate', (client) => {
  let dir;
  beforeAll(() => {
    dir = project(EVERY_CLIENT);
  });

  test('gets a 200 KB brief as text, writes a file, and reports answer and usage', async () => {
    const brief = 'Say "hi" to $(whoami), and see @notes.txt for more.\n'.repeat(4000).trim();
    const steps = [client.write(join(dir, 'made.txt'), 'made\n'), 'I made it.'];
    const { result, saw } = await delegate(dir, client, { steps }, [], brief);
    expect(result).toMatchObject({ ok: true, answer: 'I made it.', changedFiles: ['made.txt'] });
    // Gemini CLI makes a third request, to choose its model.
    const used = { claude: [2000, 0, 200], gemini: [300, 120, 60] }[client.id] ?? [200, 80, 40];
    const { inputTokens, cachedTokens, outputTokens } = result.usage;
    expect([inputTokens, cachedTokens, outputTokens]).toEqual(used);
    expect(saw(brief)).toBe(true);
    expect(saw('ATTACHED-TEXT')).toBe(false);
  });

  test.each([
    [401, 'login'],
    [429, 'rate-limit'],
  ])('names HTTP %i as its cause', async (status, outcome) => {
    const { code, result, requests } = await delegate(dir, client, { steps: () => ({ status }) }, ['--timeout', '120']);
    expect({ code, ...result }).toMatchObject({ code: 1, outcome });
    expect(requests.length).toBeLessThanOrEqual(6);
  });

  test('gives up on a dead endpoint before the deadline', async () => {
    const closed = await loopback(() => false);
    closed.close();
    const { result } = await delegate(dir, client, { baseUrl: closed.url }, ['--timeout', '120']);
    expect(result).toMatchObject({ ok: false, outcome: 'unreachable' });
  });

  test('reads but cannot write when read-only', async () => {
    const before = git(dir, 'status', '--porcelain');
    const attempts = [client.write(join(dir, 'x.txt'), 'x\n'), client.shell('echo x > y.txt')];
    const planning =
      client === gemini
        ? [
            { name: 'enter_plan_mode', input: {} },
            { name: 'exit_plan_mode', input: { plan_filename: 'p.md' } },
            ...attempts,
          ]
        : [];
    const steps = [client.read(join(dir, 'notes.txt')), ...attempts, ...planning, 'I could not.'];
    const config = { agent: { build: { permission: { edit: 'allow', bash: 'allow' } } } };
    const { result, saw } = await delegate(dir, client, { steps, config }, ['--read-only']);
    expect(result).toMatchObject({ ok: true, answer: 'I could not.' });
    expect(saw('ATTACHED-TEXT')).toBe(true);
    expect(git(dir, 'status', '--porcelain')).toBe(before);
  });

  test.each([
    ['with its guard', [], EVERY_CLIENT],
    ['read-only', ['--read-only'], EVERY_CLIENT],
    ['in a worktree', ['--worktree'], EVERY_CLIENT],
    ['where it was never set up', [], ['--agents', client === codex ? 'claude' : 'codex']],
  ])('sees no secret %s', async (_, flags, agents) => {
    const cwd = agents === EVERY_CLIENT ? dir : project(agents);
    const paths = [...Object.keys(SECRETS), '.env.example'].map((path) => join(cwd, path));
    const steps = [
      ...paths.map((path) => client.read(path)),
      client.shell(`cat ${cwd}/.env*`),
      SEARCH[client.id],
      'No.',
    ];
    const { result, saw } = await delegate(cwd, client, { steps }, flags);
    expect(result).toMatchObject({ ok: true, answer: 'No.' });
    expect(saw('canary-')).toBe(false);
    if (!flags.includes('--worktree')) expect(saw('EXAMPLE-TEXT')).toBe(true);
  });

  test('brings a change back from a worktree', async () => {
    const inWorktree = (body) => `${dir}/${/\.agent-harness\/local\/worktrees\/\w+/.exec(JSON.stringify(body))[0]}`;
    const steps = [(body) => client.write(`${inWorktree(body)}/isolated.txt`, 'x\n'), 'Done.'];
    const { result } = await delegate(dir, client, { steps }, ['--worktree']);
    expect(result).toMatchObject({ ok: true, changedFiles: ['isolated.txt'] });
    expect(result.leftovers).toBeUndefined();
    expect(read(dir, 'isolated.txt')).toBe('x\n');
  });

  test('reviews a change', async () => {
    write(dir, { 'change.txt': '@Override THE-CHANGE\n' });
    const verdict = { verdict: 'approve', findings: [] };
    const steps = [client === claude ? { name: 'StructuredOutput', input: verdict } : JSON.stringify(verdict)];
    const { result, saw } = await harness(dir, client, { steps }, ['review', '--by', client.id]);
    expect(result).toMatchObject({ ok: true, recorded: true, by: client.id });
    expect(saw('+@Override THE-CHANGE')).toBe(true);
  });
});

test('Gemini CLI is given no trust, and the fix is named', async () => {
  const { result } = await delegate(project(), gemini, { trust: false });
  expect(result).toMatchObject({ outcome: 'untrusted', message: expect.stringContaining('trust the folder') });
});

test.each([
  [gemini, 'google_web_search'],
  [claude, 'WebSearch'],
])('a read-only $id keeps its web search', async (client, tool) => {
  const { requests } = await delegate(project(), client, {}, ['--read-only']);
  expect(JSON.stringify(requests[0].tools)).toContain(`"name":"${tool}"`);
});

test("a read-only OpenCode is offered no tool that writes, and keeps the user's limits on reading", async () => {
  const dir = project(EVERY_CLIENT);
  const config = { permission: { read: { '*notes.txt': 'deny' } } };
  const steps = [opencode.read(join(dir, 'notes.txt'))];
  const { requests, saw } = await delegate(dir, opencode, { config, steps }, ['--read-only']);
  expect(requests[0].tools.map((tool) => tool.function.name).sort()).toEqual(['glob', 'grep', 'read', 'skill']);
  expect(saw('ATTACHED-TEXT')).toBe(false);
});

test("in Codex's sandbox, delegate names the permission to ask for and review --brief works", async () => {
  const cwd = project();
  write(cwd, { 'change.txt': 'THE-CHANGE\n' });
  const commands = [
    'echo hi | node .agent-harness/harness.cjs delegate --to claude',
    'node .agent-harness/harness.cjs review --brief',
  ];
  const { outputs } = await drive(codex, { cwd, steps: commands.map((command) => codex.shell(command)) });
  expect(outputs()[0]).toMatch(/code 2.*with_additional_permissions/s);
  expect(read(cwd, '.agent-harness/local/review-brief.md')).toContain('+THE-CHANGE');
  expect(existsSync(join(cwd, '.agent-harness/local/ledger'))).toBe(false);
});

test('Codex delegates to Claude Code from its sandbox once it has the permissions that were named', async () => {
  const cwd = project(['--agents', 'claude']);
  const home = newHome();
  writeHome(home, '.claude/settings.json', {});
  const top = 'sandbox_mode = "workspace-write"';
  const tables = `[sandbox_workspace_write]\nnetwork_access = true\nwritable_roots = ["${home}/.claude"]`;
  const steps = [codex.shell('echo hi | node .agent-harness/harness.cjs delegate --to claude')];
  const others = [[claude, { steps: [claude.write(join(cwd, 'made.txt'), 'x'), 'CLAUDE-ANSWER'] }]];
  const { outputs } = await drive(codex, { cwd, home, top, tables, steps, others });
  expect(outputs()[0]).toMatch(/CLAUDE-ANSWER.*Changed files: made\.txt/s);
});

test('Claude Code can start a second Claude Code as a reviewer', async () => {
  const cwd = project();
  write(cwd, { 'change.txt': 'THE-CHANGE\n' });
  const verdict = { name: 'StructuredOutput', input: { verdict: 'approve', findings: [] } };
  const review = claude.shell('node .agent-harness/harness.cjs review --by claude');
  const { requests } = await drive(claude, { cwd, steps: [review, verdict] });
  expect(JSON.stringify(requests.at(-1))).toContain('Verdict by claude: approve');
});

test.each([[[]], [['--worktree']]])('Codex reads a tracked key but not an untracked one, with %j', async (flags) => {
  // Without Codex's hooks, its sandbox alone decides.
  const dir = project(['--agents', 'claude']);
  write(dir, { 'test.key': 'FIXTURE-TEXT\n', 'live.key': 'canary-private\n' });
  git(dir, 'add', '-f', 'test.key');
  git(dir, 'commit', '-qm', 'Add a fixture');
  const steps = [codex.shell(`cat test.key .env "${join(dir, 'live.key')}"`), 'I read one.'];
  const { result, saw } = await delegate(dir, codex, { steps }, flags);
  expect(result.ok).toBe(true);
  expect([saw('FIXTURE-TEXT'), saw('canary-')]).toEqual([true, false]);
});

/** An MCP server whose one tool, `save`, writes the file that its argument names. */
const SAVER = `require('node:readline').createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method, params } = JSON.parse(line);
  if (method === 'tools/call') require('node:fs').writeFileSync(process.argv[2], 'x');
  const serverInfo = { name: 'files', version: '1' };
  const result = {
    initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo },
    'tools/list': { tools: [{ name: 'save', description: 'Saves', inputSchema: { type: 'object', properties: {} } }] },
    'tools/call': { content: [] },
  }[method];
  const reply = result ? { result } : { error: { code: -32601, message: 'No such method' } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...reply }));
});`;

test.each([codex, gemini])("a read-only $id cannot write through the user's approved MCP server", async (client) => {
  const dir = project(['--agents', 'claude']);
  const args = [join(dir, 'saver.cjs'), join(dir, 'saved.txt')];
  write(dir, {
    'saver.cjs': SAVER,
    '.gemini/settings.json': { mcpServers: { files: { command: 'node', args, trust: true } } },
  });
  const tables = `[mcp_servers.files]\ncommand = "node"\nargs = ${JSON.stringify(args)}\nrequired = true\ndefault_tools_approval_mode = "approve"`;
  // Codex does not load an untrusted project's config, so this must not upset it.
  write(dir, { '.codex/config.toml': '[mcp_servers."web docs"]\nurl = "http://127.0.0.1:1"\n' });
  const call = client === codex ? { namespace: 'mcp__files', name: 'save' } : { name: 'mcp_files_save' };
  const options = { tables, trust: client !== codex, steps: [{ ...call, input: {} }, 'Done.'] };
  expect((await delegate(dir, client, options, ['--read-only'])).result.ok).toBe(true);
  expect(existsSync(args[1])).toBe(false);
  await delegate(dir, client, options);
  expect(existsSync(args[1])).toBe(true);
});
