import { join } from 'node:path';
import { type CallToolResult, fromJsonSchema, McpServer, type ServerContext } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { RUNTIME_FILE } from '../../base/layout.ts';
import { CLIENT_IDS } from '../../base/names.ts';
import { EXIT_DONE } from '../../base/refusal.ts';
import { MCP_SERVER } from '../delegate/mcp-layout.ts';
import { runChild } from '../process/child.ts';

type Arguments = Record<string, string | number | boolean | undefined>;

const text = { type: 'string' } as const;
const toggle = { type: 'boolean' } as const;
const client = { type: 'string', enum: [...CLIENT_IDS] } as const;
const shared = {
  timeout: { type: 'number', description: 'Seconds' },
  id: { ...text, description: 'Handoff' },
} as const;

/** A misspelt "read_only" must fail, not run with write access. */
const schemaOf = (properties: object, required: string[]) =>
  fromJsonSchema<Arguments>({ type: 'object', properties, required, additionalProperties: false } as never);

/** Each argument is the flag of the same name. */
function flagsOf(values: Arguments): string[] {
  return Object.entries(values).flatMap(([name, value]) => {
    const flag = `--${name.replace('_', '-')}`;
    if (typeof value === 'boolean') return value ? [flag] : [];
    return value === '' ? [] : [`${flag}=${value}`];
  });
}

const disconnected = new AbortController();
process.stdin.on('end', () => disconnected.abort());

/** Each call is a run of the runtime, so it has the current config, its own slot, and ends when it is cancelled. */
async function run(
  command: string,
  { brief, ...values }: Arguments,
  { mcpReq }: ServerContext,
): Promise<CallToolResult> {
  const root = join(__dirname, '..');
  const progressToken = mcpReq._meta?.progressToken;
  let progress = 0;
  const { status, stdout, stderr } = await runChild({
    command: process.execPath,
    args: [join(root, RUNTIME_FILE), command, ...flagsOf(values)],
    cwd: root,
    input: brief?.toString(),
    timeoutMs: Number.POSITIVE_INFINITY,
    signal: AbortSignal.any([mcpReq.signal, disconnected.signal]),
    onLine(message, stream) {
      if (stream !== 'stderr' || progressToken === undefined) return;
      const params = { progressToken, progress: ++progress, message };
      mcpReq.notify({ method: 'notifications/progress', params }).catch(() => disconnected.abort());
    },
  });
  // The client's steps went out as progress; notices and refusals belong in the result.
  const notices = stderr.split('\n').filter((line) => !/^(?:> |Still working|$)/.test(line));
  return { content: [{ type: 'text', text: [...notices, stdout].join('\n').trim() }], isError: status !== EXIT_DONE };
}

serveStdio(() => {
  const server = new McpServer({ name: MCP_SERVER, version: PACKAGE_VERSION });
  server.registerTool(
    'delegate',
    {
      description: 'Hand a self-contained brief to another agent. Returns its answer and changed files.',
      inputSchema: schemaOf(
        {
          brief: text,
          category: { ...text, description: 'execution, quick, research, planning or review' },
          to: client,
          read_only: toggle,
          worktree: toggle,
          ...shared,
        },
        ['brief'],
      ),
    },
    (values, context) => run('delegate', values, context),
  );
  server.registerTool(
    'review',
    {
      description: 'Have another agent review the change, or a plan file.',
      inputSchema: schemaOf({ by: client, plan: text, ...shared }, []),
    },
    (values, context) => run('review', values, context),
  );
  return server;
});
