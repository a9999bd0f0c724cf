import { join } from 'node:path';
import { readJsonIfAny, writeHome } from './home.js';
import { loopback, sendEvents, sendJson, stepFor } from './loopback.js';

let nextCall = 0; // Ids must stay unique across resumed conversations.

function streamed(message, content, stop_reason) {
  const blockEvents = (block, index) => {
    const isText = block.type === 'text';
    const delta = isText
      ? { type: 'text_delta', text: block.text }
      : { type: 'input_json_delta', partial_json: JSON.stringify(block.input) };
    return [
      { type: 'content_block_start', index, content_block: { ...block, ...(isText ? { text: '' } : { input: {} }) } },
      { type: 'content_block_delta', index, delta },
      { type: 'content_block_stop', index },
    ];
  };
  return [
    { type: 'message_start', message: { ...message, content: [], stop_reason: null } },
    ...content.flatMap(blockEvents),
    { type: 'message_delta', delta: { stop_reason }, usage: message.usage },
    { type: 'message_stop' },
  ];
}

export const claude = {
  id: 'claude',
  args: ['-p', '--allowedTools', 'Bash,Edit,Write'],
  shell: (command) => ({ name: 'Bash', input: { command } }),
  write: (file_path, content) => ({ name: 'Write', input: { file_path, content } }),
  read: (file_path) => ({ name: 'Read', input: { file_path } }),

  /** A step may also be a list of tool calls. Requests that `isMain` rejects use no step, and are listed in `side`. */
  async model({ steps = [], home, cwd, trust = false, baseUrl, isMain = (body) => body.tools?.length > 0 }) {
    const requests = [];
    const side = [];
    const calls = [];
    const server = await loopback(async (request, raw, response) => {
      if (!/^\/v1\/messages(\?|$)/.test(request.url)) return false;
      const body = JSON.parse(raw);
      if (!isMain(body)) side.push(body);
      const step = isMain(body) ? await stepFor(steps, body, requests.push(body) - 1) : 'ok';
      if (step.status) {
        const error = { type: 'api_error', message: `mock ${step.status}`, ...step.error };
        return sendJson(response, step.status, { type: 'error', error });
      }
      const isText = typeof step === 'string';
      const content = isText
        ? [{ type: 'text', text: step }]
        : [step].flat().map((call) => ({ type: 'tool_use', id: `toolu_${process.pid}_${nextCall++}`, ...call }));
      if (!isText) calls.push(...content);
      const usage = { input_tokens: 1000, output_tokens: 100 };
      const message = {
        id: `msg_${process.pid}_${nextCall++}`,
        type: 'message',
        role: 'assistant',
        model: body.model,
        usage,
      };
      const stop_reason = isText ? 'end_turn' : 'tool_use';
      if (!body.stream) return sendJson(response, 200, { ...message, content, stop_reason });
      return sendEvents(response, streamed(message, content, stop_reason));
    });
    if (trust) {
      const state = readJsonIfAny(join(home, '.claude.json'));
      writeHome(home, '.claude.json', { ...state, projects: { [cwd]: { hasTrustDialogAccepted: true } } });
    }
    const outputs = () => {
      const blocks = requests.flatMap(({ messages }) => messages).flatMap(({ content }) => content);
      return calls.map(({ id }) => {
        const content = blocks.find((block) => block.tool_use_id === id)?.content;
        return typeof content === 'string' ? content : content?.map(({ text }) => text ?? '').join('\n');
      });
    };
    const env = {
      ANTHROPIC_BASE_URL: baseUrl ?? server.url,
      ANTHROPIC_API_KEY: 'dummy-key',
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    };
    return { ...server, env, requests, side, outputs };
  },
};
