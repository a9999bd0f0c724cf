import { loopback, sendEvents, sendJson, stepFor } from './loopback.js';

const usage = {
  prompt_tokens: 100,
  prompt_tokens_details: { cached_tokens: 40 },
  completion_tokens: 20,
  completion_tokens_details: { reasoning_tokens: 5 },
  total_tokens: 120,
};

function chunks(step, index, model) {
  const isText = typeof step === 'string';
  const call = { name: step.name, arguments: JSON.stringify(step.input) };
  const delta = isText
    ? { content: step }
    : { tool_calls: [{ index: 0, id: `call_${index}`, type: 'function', function: call }] };
  const head = { id: `chat_${index}`, model };
  return [
    { ...head, choices: [{ index: 0, delta: { role: 'assistant', ...delta } }] },
    { ...head, choices: [{ index: 0, delta: {}, finish_reason: isText ? 'stop' : 'tool_calls' }], usage },
    '[DONE]',
  ];
}

export const opencode = {
  id: 'opencode',
  args: ['run', '--format', 'json', '--title', 'test'],
  shell: (command) => ({ name: 'bash', input: { command, description: 'scripted' } }),
  write: (filePath, content) => ({ name: 'write', input: { filePath, content } }),
  read: (filePath) => ({ name: 'read', input: { filePath } }),

  /** Offers the models mock/big and mock/small. `config` goes over the project's opencode.json. */
  async model({ steps = [], cwd, baseUrl, config = {} }) {
    const requests = [];
    const server = await loopback(async (request, raw, response) => {
      if (!request.url.endsWith('/chat/completions')) return false;
      const body = JSON.parse(raw);
      const index = body.tools ? requests.push(body) - 1 : -1;
      const step = index < 0 ? 'title' : await stepFor(steps, body, index);
      if (!step.status) return sendEvents(response, chunks(step, index, body.model));
      return sendJson(response, step.status, { error: { message: `mock ${step.status}`, ...step.error } });
    });
    const model = { tool_call: true, temperature: true, limit: { context: 200_000, output: 8000 } };
    const options = { baseURL: `${baseUrl ?? server.url}/v1`, apiKey: 'dummy' };
    const env = {
      PWD: cwd,
      OPENCODE_CONFIG_CONTENT: JSON.stringify({
        model: 'mock/big',
        small_model: 'mock/small',
        enabled_providers: ['mock'],
        autoupdate: false,
        share: 'disabled',
        provider: { mock: { npm: '@ai-sdk/openai-compatible', options, models: { big: model, small: model } } },
        ...config,
      }),
      OPENCODE_DISABLE_AUTOUPDATE: '1',
      OPENCODE_DISABLE_MODELS_FETCH: '1',
      OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
      OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
      npm_config_registry: `${server.url}/npm/`,
      HTTPS_PROXY: server.url,
    };
    const outputs = () =>
      (requests.at(-1)?.messages ?? []).filter(({ role }) => role === 'tool').map(({ content }) => content);
    return { ...server, env, requests, outputs };
  },
};
