import { join } from 'node:path';
import { attempt } from '../../base/attempt.ts';
import { readText } from '../../base/text-file.ts';

const SERVER_TABLE = /^\[\s*mcp_servers\s*\.\s*(?:"([^"]+)"|'([^']+)'|([\w-]+))\s*\]/;

/**
 * A config value that switches off the MCP servers in the user's and the project's config, which run outside the
 * sandbox. Codex has no switch for them all, and refuses an entry without a transport, as one from an untrusted
 * project's config would be.
 */
export function withoutMcpServers(cwd: string): string {
  const home = process.env.CODEX_HOME || join(process.getBuiltinModule('node:os').homedir(), '.codex');
  const configs = [home, join(cwd, '.codex')].map((dir) => attempt(() => readText(join(dir, 'config.toml'))) ?? '');
  const servers = new Map<string, string>();
  for (const table of configs.join('\n').split(/^[ \t]*(?=\[)/m)) {
    const name = SERVER_TABLE.exec(table)?.slice(1).join('');
    const transport = /^\s*(url|command)\s*=/m.exec(table)?.[1];
    if (name && transport) servers.set(name, `${JSON.stringify(name)}={enabled=false,${transport}="none"}`);
  }
  return `mcp_servers={${[...servers.values()]}}`;
}
