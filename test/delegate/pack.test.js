import { parse } from 'jsonc-parser';
import { parse as parseToml } from 'smol-toml';
import { describe, expect, test } from 'vitest';
import { configure, hook, installed, installer, read, readJson, repository, tree } from '../support/project.js';

const ROUTING = ['--with', 'routing'];
const WITH_OPENCODE = [...ROUTING, '--agents', 'opencode'];
const SETTINGS = '.claude/settings.json';

test("registers the MCP server with every chosen client, beside the user's servers, and removal undoes it", () => {
  const dir = repository({ '.mcp.json': { mcpServers: { mine: { command: 'x' } } } });
  const before = tree(dir);
  expect(installer(dir, ['--yes', ...ROUTING, '--agents', 'claude,codex,gemini,opencode']).code).toBe(0);
  expect(Object.keys(readJson(dir, '.mcp.json').mcpServers)).toEqual(['mine', 'harness']);
  const servers = [
    readJson(dir, '.gemini/settings.json').mcpServers,
    readJson(dir, 'opencode.json').mcp,
    parseToml(read(dir, '.codex/config.toml')).mcp_servers,
  ];
  for (const { harness } of servers) expect(JSON.stringify(harness)).toContain('.agent-harness/mcp.cjs');
  expect(read(dir, '.agent-harness/hook.cjs') + read(dir, '.agent-harness/harness.cjs')).not.toContain(
    '@modelcontextprotocol',
  );
  installer(dir, ['remove', '--yes']);
  expect(tree(dir)).toEqual(before);
});

describe('opusplan', () => {
  test('is offered, and set only on request', () => {
    const dir = repository();
    expect(installer(dir, ['--yes', ...ROUTING]).stdout).toContain('routing.opusplan');
    expect(readJson(dir, SETTINGS).model).toBeUndefined();
    configure(dir, { routing: { opusplan: true } });
    installer(dir, ['--yes']);
    expect(readJson(dir, SETTINGS).model).toBe('opusplan');
    expect(installer(dir, ['--check']).code).toBe(0);
  });

  test("never replaces the user's model", () => {
    const dir = installed({ [SETTINGS]: { model: 'sonnet' } }, ROUTING);
    configure(dir, { routing: { opusplan: true } });
    installer(dir, ['--yes', '--force']);
    expect(readJson(dir, SETTINGS).model).toBe('sonnet');
  });
});

describe('oh-my-openagent', () => {
  test('gets no file where the project does not use it', () => {
    expect(Object.keys(tree(installed({}, WITH_OPENCODE))).join()).not.toContain('oh-my');
  });

  test('gets our categories in its own file, and opencode.json none', () => {
    const dir = installed({ 'opencode.json': { plugin: ['oh-my-openagent@latest'] } }, WITH_OPENCODE);
    const routes = ['a/big', 'b/small'].map((model) => ({ client: 'opencode', model, effort: 'high' }));
    configure(dir, { routing: { categories: { docs: { routes } } } });
    installer(dir, ['--yes']);
    const { categories } = readJson(dir, '.opencode/oh-my-openagent.json');
    expect(Object.keys(categories)).toEqual(['planning', 'execution', 'research', 'review', 'quick', 'docs']);
    expect(categories.docs).toMatchObject({ model: 'a/big', variant: 'high', fallback_models: ['b/small'] });
    expect(readJson(dir, 'opencode.json').categories).toBeUndefined();
  });

  test("keeps the user's model and comments in a file under the plugin's former name", () => {
    const path = '.opencode/oh-my-opencode.jsonc';
    const dir = installed(
      { [path]: '{\n  // mine\n  "categories": { "quick": { "model": "my/model" } }\n}\n' },
      WITH_OPENCODE,
    );
    expect(read(dir, path)).toContain('// mine');
    expect(parse(read(dir, path)).categories).toMatchObject({ quick: { model: 'my/model' }, planning: {} });
  });
});

test('a routing pass follows an approved plan, only with the pack, and no edit is denied', () => {
  const planned = { hook_event_name: 'PostToolUse', tool_name: 'ExitPlanMode', tool_input: {}, tool_response: {} };
  const dir = installed({}, ROUTING);
  expect(hook(dir, 'claude', planned).reply.hookSpecificOutput.additionalContext).toContain('code-routing');
  const input = { file_path: `${dir}/src/new.ts`, content: 'export function big() {}\n'.repeat(200) };
  expect(hook(dir, 'claude', { hook_event_name: 'PreToolUse', tool_name: 'Write', tool_input: input }).reply).toEqual(
    {},
  );
  expect(hook(installed(), 'claude', planned).reply).toEqual({});
});
