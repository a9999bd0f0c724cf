import { HOOK_FILE } from '../../base/layout.ts';
import type { Wanted } from '../../plan/wanted.ts';
import type { Client, Kit } from '../client.ts';
import { withFrontmatter } from '../frontmatter.ts';
import { HOOK_TIMEOUT_SECONDS, hookEntries, rootFinder } from '../hook-command.ts';
import { GEMINI_SETTINGS, geminiInstructionFile, markdownBlock, standaloneAgreement } from '../instructions.ts';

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
  signs: ['.gemini', 'GEMINI.md'],
  skillsDir: '.agents/skills',
  wants(setup, kit) {
    const hook = { type: 'command', command: `${rootFinder(HOOK_FILE)} gemini`, timeout: HOOK_TIMEOUT_SECONDS * 1000 };
    return {
      files: [
        markdownBlock(setup.view, geminiInstructionFile(setup), standaloneAgreement(setup)),
        {
          kind: 'entries',
          path: GEMINI_SETTINGS,
          entries: hookEntries('gemini', kit.events, hook, {}),
          comments: true,
        },
        ...kit.agents.map(agentFile),
      ],
      userSteps: [
        {
          path: GEMINI_SETTINGS,
          text: 'Gemini CLI: start it in the root, trust the folder, and accept the new agents when it asks.',
        },
      ],
    };
  },
};
