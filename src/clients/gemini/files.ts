import { HOOK_FILE } from '../../base/layout.ts';
import type { Setup } from '../../packs/pack.ts';
import type { Wanted } from '../../plan/wanted.ts';
import type { Client, Kit } from '../client.ts';
import { withFrontmatter } from '../frontmatter.ts';
import { HOOK_TIMEOUT_SECONDS, hookEntries, rootFinder } from '../hook-command.ts';
import { AGENTS_MD, loads, markdownBlock, standaloneAgreement, usesAgentsMd } from '../instructions.ts';

const SETTINGS = '.gemini/settings.json';
const GEMINI_MD = 'GEMINI.md';

function instructions(setup: Setup): Wanted[] {
  const { view } = setup;
  const namesAgentsMd = /"(?:fileName|contextFileName)"\s*:\s*(?:\[[^\]]*)?"AGENTS\.md"/.test(
    view.read(SETTINGS) ?? '',
  );
  const readsAgentsMd = namesAgentsMd || loads(view, GEMINI_MD, AGENTS_MD);
  if (readsAgentsMd && usesAgentsMd(setup)) return [];
  return [markdownBlock(view, namesAgentsMd ? AGENTS_MD : GEMINI_MD, standaloneAgreement(setup))];
}

function agentFile({ name, description, access, web, cheap, maxTurns, prompt }: Kit['agents'][number]): Wanted {
  const tools = [
    ...['read_file', 'list_directory', 'glob', 'grep_search'],
    ...(access === 'read' ? [] : ['run_shell_command']),
    ...(access === 'write' ? ['write_file', 'replace'] : []),
    ...(web ? ['google_web_search', 'web_fetch'] : []),
  ];
  const fields = { name, description, tools, model: cheap ? 'flash' : undefined, max_turns: maxTurns };
  return { kind: 'managed', path: `.gemini/agents/${name}.md`, text: withFrontmatter(fields, prompt) };
}

export const gemini: Client = {
  id: 'gemini',
  signs: ['.gemini', GEMINI_MD],
  skillsDir: '.agents/skills',
  wants(setup, kit) {
    const hook = { type: 'command', command: `${rootFinder(HOOK_FILE)} gemini`, timeout: HOOK_TIMEOUT_SECONDS * 1000 };
    return {
      files: [
        ...instructions(setup),
        { kind: 'entries', path: SETTINGS, entries: hookEntries('gemini', kit.events, hook, {}), comments: true },
        ...kit.agents.map(agentFile),
      ],
      userSteps: ['Gemini CLI: start it in the root, trust the folder, and accept the new agents when it asks.'],
    };
  },
};
