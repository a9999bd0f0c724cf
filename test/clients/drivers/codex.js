import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { CLIENT_BIN, homeEnv, writeHome } from './home.js';
import { loopback, sendEvents, sendJson, stepFor } from './loopback.js';

const USAGE = {
  input_tokens: 100,
  input_tokens_details: { cached_tokens: 40 },
  output_tokens: 20,
  output_tokens_details: { reasoning_tokens: 5 },
  total_tokens: 120,
};

function itemFor(step, index) {
  if (typeof step === 'string') {
    return { type: 'message', id: `msg_${index}`, role: 'assistant', content: [{ type: 'output_text', text: step }] };
  }
  const { input, ...call } = { ...step, call_id: `call_${index}` };
  return typeof input === 'string'
    ? { type: 'custom_tool_call', ...call, input }
    : { type: 'function_call', ...call, arguments: JSON.stringify(input) };
}

/** The project's hooks as Codex lists them, each with its `key`, `currentHash` and `trustStatus`. */
export async function listCodexHooks(cwd, env) {
  const server = spawn(join(CLIENT_BIN, 'codex'), ['app-server'], { cwd, env, stdio: ['pipe', 'pipe', 'ignore'] });
  const send = (message) => server.stdin.write(`${JSON.stringify(message)}\n`);
  send({ id: 1, method: 'initialize', params: { clientInfo: { name: 'tests', version: '1' } } });
  try {
    for await (const line of createInterface({ input: server.stdout })) {
      const { id, result } = JSON.parse(line);
      if (id === 2) return result.data.flatMap(({ hooks }) => hooks);
      if (id !== 1) continue;
      send({ method: 'initialized' });
      send({ id: 2, method: 'hooks/list', params: { cwds: [cwd] } });
    }
    throw new Error('Codex did not list its hooks');
  } finally {
    server.stdin.end();
    server.kill();
  }
}

export const codex = {
  id: 'codex',
  args: ['exec', '--json', '-'],
  shell: (cmd, more) => ({ name: 'exec_command', input: { cmd, login: false, yield_time_ms: 30_000, ...more } }),
  patch: (input) => ({ name: 'apply_patch', input }),
  write: (path, text) =>
    codex.patch(`*** Begin Patch\n*** Add File: ${path}\n${text.trimEnd().replace(/^/gm, '+')}\n*** End Patch`),
  read: (path) => codex.shell(`cat "${path}"`),

  /** Trusts `root` and approves its hooks, as its user would. `top` and `tables` extend the user's config.toml. */
  async model({
    steps = [],
    home,
    cwd,
    root = cwd,
    trust = true,
    approveHooks = trust,
    baseUrl,
    top = '',
    tables = '',
  }) {
    const requests = [];
    const server = await loopback(async (request, raw, response) => {
      if (request.method !== 'POST' || !request.url.endsWith('/responses')) return false;
      const body = JSON.parse(raw);
      const index = requests.push(body) - 1;
      const step = await stepFor(steps, body, index);
      if (step.status)
        return sendJson(response, step.status, { error: { message: `mock ${step.status}`, ...step.error } });
      return sendEvents(response, [
        { type: 'response.created', response: { id: `resp_${index}` } },
        { type: 'response.output_item.done', item: itemFor(step, index) },
        { type: 'response.completed', response: { id: `resp_${index}`, usage: USAGE } },
      ]);
    });
    const api = `${baseUrl ?? server.url}/v1`;
    const env = { MOCK_API_KEY: 'dummy', HTTPS_PROXY: server.url };
    const config = `model_provider = "mock"
openai_base_url = "${api}"
chatgpt_base_url = "${server.url}/backend-api/"
check_for_update_on_startup = false
${top}
[analytics]
enabled = false
[feedback]
enabled = false
[features]
plugins = false
apps = false
enable_request_compression = false
[model_providers.mock]
name = "mock"
base_url = "${api}"
wire_api = "responses"
env_key = "MOCK_API_KEY"
${trust ? `[projects.${JSON.stringify(root)}]\ntrust_level = "trusted"` : ''}
${tables}
`;
    writeHome(home, '.codex/config.toml', config);
    if (approveHooks && existsSync(join(root, '.codex', 'hooks.json'))) {
      const hooks = await listCodexHooks(cwd, { ...homeEnv(home), ...env });
      const approval = ({ key, currentHash }) =>
        `[hooks.state.${JSON.stringify(key)}]\ntrusted_hash = "${currentHash}"\n`;
      writeHome(home, '.codex/config.toml', config + hooks.map(approval).join(''));
    }
    const outputs = () =>
      (requests.at(-1)?.input ?? [])
        .filter(({ type }) => type?.endsWith('_call_output'))
        .map(({ output }) => (typeof output === 'string' ? output : output.map(({ text }) => text).join('')));
    return { ...server, env, requests, outputs };
  },
};
