import type { ClientId } from '../base/names.ts';
import { rootScript } from '../clients/hook-command.ts';
import { opencodeConfigPath } from '../clients/opencode/files.ts';
import type { Json, Wanted } from '../plan/wanted.ts';
import { MCP_FILE, MCP_SERVER } from '../runtime/delegate/mcp-layout.ts';
import type { Setup } from './pack.ts';

/** Above any deadline of ours: a client's default of a minute would cut a delegate off. */
const TIMEOUT_SECONDS = 2 * 60 * 60;

/** Codex starts a server with a bare environment. These tell it that it serves a delegate, and how clients log in. */
const FORWARDED = [
  ...['AGENT_HARNESS_DELEGATE', 'CODEX_HOME', 'HTTPS_PROXY', 'NO_PROXY'],
  ...[
    'CLAUDE_CONFIG_DIR',
    'CLAUDE_CODE_OAUTH_TOKEN',
    'ANTHROPIC_API_KEY',
    'ANTHROPIC_AUTH_TOKEN',
    'ANTHROPIC_BASE_URL',
  ],
  ...['GEMINI_API_KEY', 'GOOGLE_GEMINI_BASE_URL'],
];

function inJson(path: string, key: string, value: Json, comments: boolean): Wanted {
  return { kind: 'entries', path, entries: [{ kind: 'key', at: [key, MCP_SERVER], value }], comments };
}

function registration(client: ClientId, setup: Setup): Wanted {
  const command = 'node';
  const args = ['-e', rootScript(MCP_FILE)];
  const env = { AGENT_HARNESS_AGENT: client };
  const timeout = TIMEOUT_SECONDS * 1000;
  switch (client) {
    case 'claude':
      return inJson('.mcp.json', 'mcpServers', { command, args, env }, false);
    case 'gemini':
      return inJson('.gemini/settings.json', 'mcpServers', { command, args, env, timeout }, true);
    case 'opencode': {
      const server = { type: 'local', command: [command, ...args], environment: env, timeout };
      return inJson(opencodeConfigPath(setup), 'mcp', server, true);
    }
    case 'codex': {
      const table = ['mcp_servers', MCP_SERVER];
      const tables = [
        { table, values: { command, args, env_vars: FORWARDED, tool_timeout_sec: TIMEOUT_SECONDS } },
        { table: [...table, 'env'], values: env },
      ];
      return { kind: 'toml', path: '.codex/config.toml', tables };
    }
  }
}

/** Our MCP server, in the config of each chosen client. Approving it is left to the user. */
export function mcpRegistration(setup: Setup): Wanted[] {
  return setup.config.agents.map((client) => registration(client, setup));
}
