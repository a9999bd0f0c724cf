import { Refusal } from '../../base/refusal.ts';
import {
  addUsage,
  flag,
  type Headless,
  type HeadlessRequest,
  type Launch,
  NO_USAGE,
  type Transcript,
  toolStep,
  withStatus,
} from '../../runtime/delegate/headless.ts';
import { opencodeSecretRules } from './secret-rules.ts';

interface Event {
  type?: string;
  part?: {
    text?: string;
    tool?: string;
    state?: { input?: Record<string, unknown> };
    reason?: string;
    cost?: number;
    tokens?: { input?: number; output?: number; reasoning?: number; cache?: { read?: number; write?: number } };
  };
  error?: { name?: string; data?: { message?: string; statusCode?: number } };
}

const AGENT = 'harness-delegate';

/**
 * The last matching rule wins. The first pattern removes every tool with a name of five letters or more, custom and
 * MCP ones included. Denying "*" and allowing read, glob and grep again would lift the user's own limits on those.
 */
const READ_ONLY = { '?????*': 'deny', edit: 'deny', bash: 'deny', task: 'deny', skill: 'allow', websearch: 'allow' };

function permission({ readOnly, secrets, shellIsSafe }: HeadlessRequest): object {
  const files = opencodeSecretRules(secrets);
  return {
    read: files,
    // A subagent would not inherit these rules.
    ...(readOnly ? READ_ONLY : { edit: files, task: 'deny' }),
    ...(!shellIsSafe && { bash: 'deny', grep: 'deny' }),
  };
}

function inheritedConfig(): { agent?: object; experimental?: object } {
  try {
    return JSON.parse(process.env.OPENCODE_CONFIG_CONTENT || '{}');
  } catch {
    throw new Refusal('OPENCODE_CONFIG_CONTENT is not plain JSON, so a delegate cannot add its rules. Correct it.');
  }
}

/** The rules go on an agent of our own, since an agent's rules override those of the project and the environment. */
function launch(request: HeadlessRequest): Launch {
  const inherited = inheritedConfig();
  const config = {
    ...inherited,
    agent: { ...inherited.agent, [AGENT]: { mode: 'primary', permission: permission(request) } },
    // Otherwise a refused call ends the run, with exit code 0 and no answer.
    experimental: { ...inherited.experimental, continue_loop_on_deny: true },
  };
  return {
    args: [
      ...['run', '--format', 'json', '--title', AGENT, '--agent', AGENT, '--print-logs', '--log-level', 'ERROR'],
      ...flag('--model', request.model),
      ...flag('--variant', request.effort),
    ],
    input: request.prompt,
    env: { OPENCODE_CONFIG_CONTENT: JSON.stringify(config) },
  };
}

function read({ type, part = {}, error }: Event, transcript: Transcript): string | undefined {
  if (type === 'step_start') transcript.answer = '';
  if (type === 'text') transcript.answer += part.text ?? '';
  if (type === 'error') transcript.error = withStatus(error?.data?.message ?? error?.name, error?.data?.statusCode);
  if (type === 'step_finish') {
    const { input = 0, output = 0, reasoning = 0, cache } = part.tokens ?? {};
    const cachedTokens = cache?.read ?? 0;
    transcript.finished = part.reason === 'stop';
    transcript.usage = addUsage(transcript.usage ?? NO_USAGE, {
      inputTokens: input + cachedTokens + (cache?.write ?? 0),
      cachedTokens,
      outputTokens: output + reasoning,
      costUsd: part.cost,
    });
  }
  return type === 'tool_use' ? toolStep(part.tool, part.state?.input) : undefined;
}

export const opencodeHeadless: Headless = {
  launch,
  read,
  retriedFailure: (line) => /message="stream error".* small=false .*error\.error="(?:AI_\w+: )?(.*)"/.exec(line)?.[1],
  markers: ['OPENCODE', 'OPENCODE_PID'],
  apiKeys: [],
  stateDirs: ['~/.local/share/opencode', '~/.local/state/opencode', '~/.cache/opencode', '~/.config/opencode'],
  loginCommand: 'opencode auth login',
};
