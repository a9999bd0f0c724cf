import { nulSeparated, tryGit } from '../../base/git.ts';
import {
  flag,
  type Headless,
  type HeadlessRequest,
  type Launch,
  type Transcript,
} from '../../runtime/delegate/headless.ts';
import { findSecretFiles } from '../../runtime/guard/secret-index.ts';
import { projectPath } from '../../runtime/project.ts';
import { withoutMcpServers } from './mcp-servers.ts';
import { codexDeniedGlobs } from './secret-globs.ts';

interface Event {
  type?: string;
  message?: string;
  item?: { type: string; text?: string; command?: string; changes?: { path: string }[] };
  error?: { message?: string };
  usage?: { input_tokens?: number; cached_input_tokens?: number; output_tokens?: number };
}

const denials = (globs: string[]): string[] => globs.map((glob) => `${JSON.stringify(glob)}="deny"`);

/** A glob that would catch a tracked file has to go, so the untracked files that it covered are denied by name. */
function denied({ project, secrets }: HeadlessRequest): string[] {
  const { root, config } = project;
  if (!config.secrets.codexSandbox) return [];
  const files = findSecretFiles(project).flatMap((file) => projectPath(root, file) ?? []);
  const tracked =
    files.length > 0 ? nulSeparated(tryGit(root, ['--literal-pathspecs', 'ls-files', '-z', '--', ...files])) : [];
  const globs = codexDeniedGlobs(secrets, tracked);
  if (tracked.length === 0) return globs;
  const escapes = (file: string): boolean => codexDeniedGlobs(secrets, [...tracked, file]).length === globs.length;
  return [...globs, ...files.filter((file) => !tracked.includes(file) && escapes(file))];
}

/** A profile, because `--sandbox` would discard the rules that keep secret files unreadable. */
function profile(request: HeadlessRequest): string {
  const {
    project: { root },
    cwd,
    readOnly,
  } = request;
  const globs = denied(request);
  // From a worktree, the main checkout is readable but is no workspace root.
  const outside = cwd === root ? [] : globs.map((glob) => `${root.replaceAll('\\', '/')}/${glob}`);
  const filesystem = ['glob_scan_max_depth=6', `":workspace_roots"={${denials(globs)}}`, ...denials(outside)];
  return `{extends="${readOnly ? ':read-only' : ':workspace'}",filesystem={${filesystem}}}`;
}

/** These act outside the sandbox: a command that a rule allows, MCP servers, and the tools of apps and plugins. */
function confinement(cwd: string): string[] {
  return ['--ignore-rules', '-c', withoutMcpServers(cwd), '--disable', 'apps', '--disable', 'plugins'];
}

function launch(request: HeadlessRequest): Launch {
  const { cwd, prompt, readOnly, model, effort, schema, scratchFile } = request;
  return {
    args: [
      ...['exec', '--json', '--skip-git-repo-check', '--disable', 'unbounded_connection_retries'],
      ...['-c', 'approval_policy="never"', '-c', 'default_permissions="delegate"'],
      ...['-c', `permissions.delegate=${profile(request)}`],
      ...(readOnly ? confinement(cwd) : []),
      ...flag('--model', model),
      ...flag('-c', effort && `model_reasoning_effort="${effort}"`),
      ...flag('--output-schema', schema && scratchFile('schema.json', JSON.stringify(schema))),
      '-',
    ],
    input: prompt,
  };
}

/** An event of type "error" may be a retry notice, so it counts only where the turn never completes. */
function read({ type, message, item, error, usage }: Event, transcript: Transcript): string | undefined {
  if (type === 'error' && !transcript.finished) transcript.error = message;
  if (type === 'turn.failed') transcript.error = error?.message ?? 'the turn failed';
  if (type === 'turn.completed') {
    transcript.finished = true;
    transcript.error = undefined;
    transcript.usage = {
      inputTokens: usage?.input_tokens ?? 0,
      cachedTokens: usage?.cached_input_tokens ?? 0,
      outputTokens: usage?.output_tokens ?? 0,
    };
  }
  if (type !== 'item.completed' || !item) return undefined;
  if (item.type === 'agent_message') transcript.answer = item.text ?? '';
  if (item.type === 'file_change') return `edit ${item.changes?.map(({ path }) => path).join(', ')}`;
  return item.command && `run ${item.command}`;
}

export const codexHeadless: Headless = {
  launch,
  read,
  // Its search for denied files races with the placeholders that its sandbox makes and removes.
  falseStart: /failed to enumerate unreadable glob paths/,
  markers: ['CODEX_THREAD_ID', 'CODEX_SESSION_ID', 'CODEX_TOOL_CALL_ID', 'CODEX_PERMISSION_PROFILE'],
  apiKeys: ['CODEX_API_KEY', 'OPENAI_API_KEY'],
  stateDirs: ['~/.codex'],
  loginCommand: 'codex login',
};
