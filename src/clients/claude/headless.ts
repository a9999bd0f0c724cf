import { HARNESS } from '../../base/layout.ts';
import {
  flag,
  type Headless,
  type HeadlessRequest,
  type Launch,
  type Transcript,
  toolStep,
  withStatus,
} from '../../runtime/delegate/headless.ts';
import { claudeDenyRules } from './secret-rules.ts';

interface Event {
  type?: string;
  subtype?: string;
  model?: string;
  message?: { content?: { type: string; name?: string; input?: Record<string, unknown> }[] };
  is_error?: boolean;
  api_error_status?: number | null;
  errors?: string[];
  result?: string;
  structured_output?: unknown;
  total_cost_usd?: number;
  modelUsage?: object;
  usage?: Partial<Record<`${'input' | 'output' | 'cache_read_input' | 'cache_creation_input'}_tokens`, number>>;
}

const READING_TOOLS = 'Read,Grep,Glob,WebSearch';

/** Commands other than verify run only where the user's own rules allow them: nobody is there to answer a prompt. */
function access({ readOnly, shellIsSafe }: HeadlessRequest): string[] {
  if (readOnly) return ['--permission-mode', 'dontAsk', '--tools', READING_TOOLS, '--allowedTools', 'WebSearch'];
  const tools = shellIsSafe
    ? ['--allowedTools', `Bash(${HARNESS} verify)`, `PowerShell(${HARNESS} verify)`]
    : ['--tools', `${READING_TOOLS},Edit,Write`];
  return ['--permission-mode', 'acceptEdits', ...tools];
}

function launch(request: HeadlessRequest): Launch {
  const { prompt, readOnly, model, effort, schema, secrets, scratchFile } = request;
  // Hooks run whatever the tools are, and a project's own may write.
  const settings = { permissions: { deny: claudeDenyRules(secrets) }, ...(readOnly && { disableAllHooks: true }) };
  return {
    args: [
      ...['-p', '--output-format', 'stream-json', '--verbose', '--no-session-persistence'],
      // Without this, -p starts the project's MCP servers unapproved.
      '--strict-mcp-config',
      ...['--settings', scratchFile('settings.json', JSON.stringify(settings))],
      ...flag('--model', model),
      ...flag('--effort', effort),
      ...flag('--json-schema', schema && JSON.stringify(schema)),
      ...access(request),
    ],
    input: prompt,
    // By default "@path" in a prompt attaches that file, and a 401 or 429 is retried for three minutes.
    env: { CLAUDE_CODE_DISABLE_ATTACHMENTS: '1', CLAUDE_CODE_MAX_RETRIES: '2' },
  };
}

function readResult(event: Event, transcript: Transcript): void {
  const { input_tokens = 0, output_tokens = 0, ...cache } = event.usage ?? {};
  const cachedTokens = cache.cache_read_input_tokens ?? 0;
  transcript.usage = {
    inputTokens: input_tokens + cachedTokens + (cache.cache_creation_input_tokens ?? 0),
    cachedTokens,
    outputTokens: output_tokens,
    costUsd: event.total_cost_usd,
  };
  transcript.model ??= Object.keys(event.modelUsage ?? {})[0];
  // An API failure has the subtype "success" too.
  if (event.is_error || event.subtype?.startsWith('error')) {
    transcript.error = withStatus(event.result ?? event.errors?.join('; ') ?? event.subtype, event.api_error_status);
    return;
  }
  transcript.finished = true;
  transcript.answer = event.structured_output ? JSON.stringify(event.structured_output) : (event.result ?? '');
}

function read(event: Event, transcript: Transcript): string | undefined {
  if (event.subtype === 'init') transcript.model = event.model;
  if (event.type === 'result') readResult(event, transcript);
  const call = event.type === 'assistant' && event.message?.content?.find(({ type }) => type === 'tool_use');
  return call ? toolStep(call.name, call.input) : undefined;
}

export const claudeHeadless: Headless = {
  launch,
  read,
  markers: ['CLAUDECODE', 'CLAUDE_CODE_ENTRYPOINT', 'CLAUDE_CODE_SESSION_ID', 'CLAUDE_PROJECT_DIR'],
  apiKeys: ['ANTHROPIC_API_KEY'],
  stateDirs: ['~/.claude', '~/.claude.json'],
  loginCommand: 'claude auth login',
};
