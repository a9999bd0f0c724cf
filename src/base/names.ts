export const CLIENT_IDS = ['claude', 'codex', 'gemini', 'opencode'] as const;
export type ClientId = (typeof CLIENT_IDS)[number];

export const CLIENT_NAMES: Record<ClientId, string> = {
  claude: 'Claude Code',
  codex: 'Codex',
  gemini: 'Gemini CLI',
  opencode: 'OpenCode',
};

export const PACK_IDS = ['core', 'team', 'routing', 'workflows', 'hud'] as const;
export type PackId = (typeof PACK_IDS)[number];

export function isClientId(name: string): name is ClientId {
  return (CLIENT_IDS as readonly string[]).includes(name);
}
