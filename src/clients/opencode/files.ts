import { parse } from 'jsonc-parser';
import { AGREEMENT_FILE, PROFILE_FILE } from '../../base/layout.ts';
import type { Setup } from '../../packs/pack.ts';
import type { JsonEntry, ProjectView, Wanted } from '../../plan/wanted.ts';
import { MCP_SERVER } from '../../runtime/delegate/mcp-layout.ts';
import type { Client, Kit } from '../client.ts';
import { withFrontmatter } from '../frontmatter.ts';
import { AGENTS_MD, agentsMdBlock, hasOwnText, loads, usesAgentsMd } from '../instructions.ts';
import { opencodeSecretRules } from './secret-rules.ts';

export const OPENCODE_CONFIGS = [
  'opencode.jsonc',
  'opencode.json',
  '.opencode/opencode.jsonc',
  '.opencode/opencode.json',
];
const OPENCODE_PLUGIN = '.opencode/plugins/agent-harness.js';

/** The config file that the project has, or the usual one. OpenCode merges them, so a personal install takes a free one. */
export function opencodeConfigPath({ config, view }: Pick<Setup, 'config' | 'view'>): string {
  const shared = config.local ? view.tracked(OPENCODE_CONFIGS) : [];
  const free = OPENCODE_CONFIGS.filter((path) => !shared.includes(path));
  return free.find((path) => view.exists(path)) ?? free.find((path) => path.endsWith('.json')) ?? 'opencode.json';
}

/**
 * Rules for `read` alone. The last match wins and an object replaces the user's global "ask", so rules for `edit` or
 * `bash`, or any after a catch-all of the user's, could loosen what they chose. The plugin guards those.
 */
function readRules(view: ProjectView, path: string, { secrets }: Kit): JsonEntry[] {
  const permission = parse(view.read(path) ?? '')?.permission ?? {};
  const read = permission.read ?? {};
  if ([permission, read].some((rules) => typeof rules !== 'object' || '*' in rules)) return [];
  return Object.entries(opencodeSecretRules(secrets)).map(([pattern, value]) => ({
    kind: 'key',
    at: ['permission', 'read', pattern],
    value,
  }));
}

function instructionFiles(setup: Setup): string[] {
  const { view } = setup;
  // OpenCode falls back to CLAUDE.md only while there is no AGENTS.md, which our block creates.
  const losesClaudeMd =
    hasOwnText(view, 'CLAUDE.md') && !hasOwnText(view, AGENTS_MD) && !loads(view, 'CLAUDE.md', AGENTS_MD);
  return [...(usesAgentsMd(setup) ? [] : [AGREEMENT_FILE]), PROFILE_FILE, ...(losesClaudeMd ? ['CLAUDE.md'] : [])];
}

function agentFile({ name, description, access, web, maxTurns, prompt }: Kit['agents'][number]): Wanted {
  // Only denials: an agent's own "allow" would override the project's deny rules.
  const denied = [
    ...(access === 'write' ? [] : ['edit', `${MCP_SERVER}_*`]),
    ...(access === 'read' ? ['bash'] : []),
    ...(web ? [] : ['webfetch']),
    'task',
  ];
  const permission = Object.fromEntries(denied.map((tool) => [tool, 'deny']));
  // `opencode run --agent` swaps a mere subagent for the writable default agent, hence "all".
  const fields = { description, mode: 'all', steps: maxTurns, permission };
  return { kind: 'managed', path: `.opencode/agents/${name}.md`, text: withFrontmatter(fields, prompt) };
}

export const opencode: Client = {
  id: 'opencode',
  signs: ['.opencode', 'opencode.json', 'opencode.jsonc'],
  skillsDir: '.agents/skills',
  wants(setup, kit) {
    const path = opencodeConfigPath(setup);
    const entries: JsonEntry[] = [
      // OpenCode would add this itself, which would look like an edit.
      { kind: 'key', at: ['$schema'], value: 'https://opencode.ai/config.json' },
      ...instructionFiles(setup).map((value): JsonEntry => ({ kind: 'item', at: ['instructions'], value })),
      ...readRules(setup.view, path, kit),
    ];
    const agreement: Wanted = usesAgentsMd(setup)
      ? agentsMdBlock(setup)
      : { kind: 'managed', path: AGREEMENT_FILE, text: setup.render(AGREEMENT_FILE) };
    return {
      files: [
        agreement,
        { kind: 'entries', path, entries, comments: true },
        { kind: 'generated', path: OPENCODE_PLUGIN, text: setup.render(OPENCODE_PLUGIN, { events: kit.events }) },
        ...kit.agents.map(agentFile),
      ],
    };
  },
};
