import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { HARNESS } from '../../base/layout.ts';
import {
  addUsage,
  flag,
  type Headless,
  type HeadlessRequest,
  type Launch,
  NO_USAGE,
  type Transcript,
  toolStep,
  type Usage,
  withStatus,
} from '../../runtime/delegate/headless.ts';

interface Event {
  type?: string;
  role?: string;
  content?: string;
  tool_name?: string;
  parameters?: Record<string, unknown>;
  status?: string;
  severity?: string;
  message?: string;
  response?: string;
  error?: { message?: string; code?: number };
  stats?: {
    total_tokens?: number;
    input_tokens?: number;
    cached?: number;
    models?: Record<string, { tokens?: { prompt?: number; cached?: number; total?: number } }>;
  };
}

const READING = ['read_file', 'list_directory', 'glob', 'grep_search', 'google_web_search', 'activate_skill'];
const EDITING = ['write_file', 'replace'];
/** Leaving plan mode switches a headless run to approving everything. */
const PLANNING = ['enter_plan_mode', 'exit_plan_mode'];
const SHELL = 'run_shell_command';

function rule(toolName: string | string[], decision: 'allow' | 'deny', priority: number, more: object = {}): string {
  const keys = Object.entries({ toolName, decision, priority, ...more });
  return `[[rule]]\n${keys.map(([key, value]) => `${key} = ${JSON.stringify(value)}\n`).join('')}`;
}

const WILDCARDS: Record<string, string> = { '**/': '[^"]*', '**': '[^"]*', '*': '[^"/\\\\]*', '/': '[/\\\\]+' };

/**
 * Matches a call whose `file_path` ends in the glob, in the arguments as JSON. Each glob gets a rule of its own and no
 * group is repeated, because Gemini drops a rule whose pattern is long or has nested repeats.
 */
function filePattern(glob: string): { argsPattern: string } {
  const ending = glob
    .replace(/^\*\*\//, '')
    .replace(/\*\*\/?|[*/.+?^$()[\]{}|]/g, (sign) => WILDCARDS[sign] ?? `\\${sign}`);
  return { argsPattern: String.raw`(?i)\x00"file_path":(?:"|"[^"]*[/\\])${ending}"` };
}

/** The highest priority wins. Low ones leave the last word to the user's own rules, and high ones do not. */
function policy({ readOnly, secrets, shellIsSafe }: HeadlessRequest): string {
  const access = readOnly
    ? [rule('*', 'deny', 1), rule(READING, 'allow', 2), rule([...EDITING, SHELL], 'deny', 999)]
    : [rule(SHELL, 'allow', 2, { commandPrefix: `${HARNESS} verify` })];
  const fileTools = ['read_file', ...EDITING];
  return [
    ...access,
    rule([...PLANNING, ...(shellIsSafe ? [] : [SHELL, 'grep_search', 'read_many_files'])], 'deny', 999),
    ...secrets.hidden.map((glob) => rule(fileTools, 'deny', 997, filePattern(glob))),
    ...secrets.allowed.map((glob) => rule(fileTools, 'allow', 998, filePattern(glob))),
  ].join('\n');
}

/**
 * On standard input, "@word" attaches any file with that word in its name, and an escaping backslash reaches the
 * model. An imported session is sent as it is.
 */
function delivery({ prompt, scratchFile }: HeadlessRequest): Launch {
  if (!/@\S/.test(prompt)) return { args: [], input: prompt };
  const messages = [{ id: 'brief', type: 'user', content: [{ text: prompt }] }];
  const session = scratchFile('session.json', JSON.stringify({ sessionId: 'brief', projectHash: 'brief', messages }));
  return { args: ['--session-file', session], input: 'Do what the message above asks.' };
}

function launch(request: HeadlessRequest): Launch {
  const { cwd, readOnly, model, scratchFile } = request;
  const home = process.env.GEMINI_CLI_HOME ?? process.getBuiltinModule('node:os').homedir();
  // --policy replaces the usual folders, so they are named again.
  const usual = [home, cwd].map((dir) => join(dir, '.gemini', 'policies')).filter((dir) => existsSync(dir));
  const { args, input } = delivery(request);
  return {
    args: [
      ...['--output-format', 'stream-json', '--approval-mode', readOnly ? 'default' : 'auto_edit'],
      // A server that the user trusts outranks our policy. No server has this name.
      ...(readOnly ? ['--allowed-mcp-server-names', 'agent-harness-none'] : []),
      ...flag('--model', model),
      ...args,
      ...[...usual, scratchFile('policy.toml', policy(request))].flatMap((path) => ['--policy', path]),
    ],
    input,
  };
}

/** Its own count of output leaves out thinking. */
function usageOf(inputTokens: number, cachedTokens: number, total: number): Usage {
  return { inputTokens, cachedTokens, outputTokens: total - inputTokens };
}

/** The one object of `--output-format json`, which has no type. */
function readSummary({ response, error, stats }: Event, transcript: Transcript): void {
  if (error) transcript.error = withStatus(error.message, error.code);
  if (response === undefined) return;
  const models = Object.entries(stats?.models ?? {});
  const usages = models.map(([, { tokens: { prompt = 0, cached = 0, total = 0 } = {} }]) =>
    usageOf(prompt, cached, total),
  );
  transcript.answer = response;
  transcript.finished = true;
  transcript.model = models.at(-1)?.[0];
  transcript.usage = usages.reduce(addUsage, NO_USAGE);
}

function read(event: Event, transcript: Transcript): string | undefined {
  if (event.type === undefined) readSummary(event, transcript);
  if (event.type === 'message' && event.role === 'assistant') transcript.answer += event.content ?? '';
  if (event.type === 'error' && event.severity === 'error') transcript.error = event.message;
  if (event.type === 'result') {
    const { total_tokens = 0, input_tokens = 0, cached = 0, models = {} } = event.stats ?? {};
    transcript.usage = usageOf(input_tokens, cached, total_tokens);
    transcript.model = Object.keys(models).at(-1);
    transcript.finished = event.status === 'success';
    transcript.error = transcript.finished ? undefined : (event.error?.message ?? transcript.error);
  }
  if (event.type !== 'tool_use') return undefined;
  transcript.answer = '';
  return toolStep(event.tool_name, event.parameters);
}

export const geminiHeadless: Headless = {
  launch,
  read,
  retriedFailure: (line) => /^Attempt \d+ (failed.*)/.exec(line)?.[1]?.replace(/ Retrying .*?\.\.\./, ''),
  exitCodes: { 41: 'login', 55: 'untrusted', 145: 'login', 173: 'rate-limit' },
  markers: ['GEMINI_CLI', 'GEMINI_PROJECT_DIR', 'GEMINI_SESSION_ID'],
  apiKeys: ['GEMINI_API_KEY', 'GOOGLE_API_KEY'],
  stateDirs: ['~/.gemini'],
  loginCommand: 'gemini',
};
