import { writeHome } from './home.js';
import { loopback, sendEvents, sendJson, stepFor } from './loopback.js';

const usageMetadata = {
  promptTokenCount: 100,
  cachedContentTokenCount: 40,
  candidatesTokenCount: 15,
  thoughtsTokenCount: 5,
  totalTokenCount: 120,
};
const ROUTING = JSON.stringify({
  complexity_reasoning: 'mock',
  complexity_score: 10,
  reasoning: 'mock',
  model_choice: 'flash',
});

function reply(step) {
  const part = typeof step === 'string' ? { text: step } : { functionCall: { name: step.name, args: step.input } };
  return { candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }], usageMetadata };
}

export const gemini = {
  id: 'gemini',
  args: ['-m', 'flash', '-o', 'json', '--approval-mode', 'yolo'],
  shell: (command) => ({ name: 'run_shell_command', input: { command } }),
  write: (file_path, content) => ({ name: 'write_file', input: { file_path, content } }),
  read: (file_path) => ({ name: 'read_file', input: { file_path } }),

  /** Trusts `root`, as its user would. `settings` extends the user's settings.json. */
  async model({ steps = [], home, cwd, root = cwd, trust = true, baseUrl, settings = {} }) {
    const requests = [];
    const server = await loopback(async (request, raw, response) => {
      const [, model, method] = request.url.match(/models\/([^:]+):(\w+)/) ?? [];
      if (!method) return false;
      if (method === 'countTokens') return sendJson(response, 200, { totalTokens: 100 });
      if (method !== 'streamGenerateContent') return sendJson(response, 200, reply(ROUTING));
      const body = { model, ...JSON.parse(raw) };
      const step = await stepFor(steps, body, requests.push(body) - 1);
      if (!step.status) return sendEvents(response, [reply(step)]);
      return sendJson(response, step.status, {
        error: { code: step.status, message: `mock ${step.status}`, ...step.error },
      });
    });
    writeHome(home, '.gemini/settings.json', {
      security: { auth: { selectedType: 'gemini-api-key' } },
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      privacy: { usageStatisticsEnabled: false },
      telemetry: { enabled: false },
      ...settings,
    });
    writeHome(home, '.gemini/trustedFolders.json', trust ? { [root]: 'TRUST_FOLDER' } : {});
    const outputs = () =>
      (requests.at(-1)?.contents ?? [])
        .flatMap(({ parts }) => parts)
        .filter((part) => part.functionResponse)
        .map((part) => JSON.stringify(part.functionResponse.response));
    const env = {
      GEMINI_API_KEY: 'dummy',
      GOOGLE_GEMINI_BASE_URL: baseUrl ?? server.url,
      GEMINI_CLI_NO_RELAUNCH: 'true',
    };
    return { ...server, env, requests, outputs };
  },
};
