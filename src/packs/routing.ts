import { parse } from 'jsonc-parser';
import { CONFIG_FILE } from '../base/layout.ts';
import { CLAUDE_SETTINGS, claudeSettingsPath } from '../clients/claude/files.ts';
import { MCP_FILE } from '../runtime/delegate/mcp-layout.ts';
import type { Agent, Contribution, Pack, Setup } from './pack.ts';
import { mcpRegistration } from './routing-mcp.ts';
import { openagentCategories } from './routing-openagent.ts';
import { runtimeFile } from './runtime-file.ts';

const OPUSPLAN = 'opusplan';

const AGENTS: Agent[] = [
  {
    name: 'codex-generator',
    description: 'Has Codex write well-specified code or tests.',
    access: 'write',
    cheap: true,
    maxTurns: 15,
  },
  {
    name: 'explorer',
    description: 'Finds where and how code does something.',
    access: 'read',
    cheap: true,
    maxTurns: 20,
  },
  {
    name: 'librarian',
    description: "Looks up a library's API and docs.",
    access: 'read',
    web: true,
    cheap: true,
    maxTurns: 15,
  },
];

/** Only on request, since it lowers the everyday model, and never over a model in either settings file. */
function opusplan(setup: Setup): Pick<Contribution, 'files' | 'tips'> {
  const { config, view } = setup;
  const models = CLAUDE_SETTINGS.map((path) => parse(view.read(path) ?? '')?.model);
  if (!config.agents.includes('claude') || models.some((model) => model && model !== OPUSPLAN)) return {};
  if (config.routing.opusplan) {
    const entries = [{ kind: 'key' as const, at: ['model'], value: OPUSPLAN }];
    return { files: [{ kind: 'entries', path: claudeSettingsPath(setup), entries }] };
  }
  const offer = `To have Claude Code plan on Opus and edit on Sonnet, set routing.opusplan to true in ${CONFIG_FILE} and re-run.`;
  return models.includes(OPUSPLAN) ? {} : { tips: [{ path: MCP_FILE, text: offer }] };
}

export const routing: Pack = {
  id: 'routing',
  summary: 'routing to other models by category, MCP server',
  contribute(setup) {
    const { files = [], tips } = opusplan(setup);
    return {
      files: [runtimeFile('mcp'), ...mcpRegistration(setup), ...openagentCategories(setup), ...files],
      skills: ['code-routing', 'codex-dev'],
      agents: AGENTS,
      events: ['after-tool'],
      // Superpowers ranks a project's instructions above its own skills.
      rules: ["Before you carry out a plan, Superpowers' included, route its steps with the `code-routing` skill."],
      tips,
    };
  },
};
