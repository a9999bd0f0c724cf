import { posix } from 'node:path';
import { AGREEMENT_FILE, HOOK_FILE } from '../../base/layout.ts';
import type { Config } from '../../config/schema.ts';
import type { Setup } from '../../packs/pack.ts';
import type { JsonEntry, Wanted } from '../../plan/wanted.ts';
import type { Client, Kit } from '../client.ts';
import { withFrontmatter } from '../frontmatter.ts';
import { HOOK_TIMEOUT_SECONDS, hookEntries } from '../hook-command.ts';
import { AGENTS_MD, claudeInstructionFiles, isSameFile, loads, markdownBlock, usesAgentsMd } from '../instructions.ts';
import { claudeDenyRules } from './secret-rules.ts';

const MAX_APP_FOLDERS = 30;

export function claudeSettingsPath(config: Config): string {
  return config.local ? '.claude/settings.local.json' : '.claude/settings.json';
}

/** Started in a subfolder, Claude Code loads only that folder's settings, so each app's folder gets its own. */
function settings({ config }: Setup, kit: Kit, dir: string): Wanted {
  const script = posix.join(
    dir.replace(/[^/]+/g, (name) => (name === '.' ? name : '..')),
    HOOK_FILE,
  );
  const args = [`\${CLAUDE_PROJECT_DIR}/${script}`, 'claude'];
  const hook = { type: 'command', command: 'node', args, timeout: HOOK_TIMEOUT_SECONDS };
  const asks = kit.askCommands.flatMap((command) => [`Bash(${command} *)`, `PowerShell(${command} *)`]);
  const entries: JsonEntry[] = [
    // First, so that our exceptions narrow only our own rules and never the user's.
    ...claudeDenyRules(kit.secrets).map(
      (value): JsonEntry => ({ kind: 'item', at: ['permissions', 'deny'], value, first: true }),
    ),
    ...asks.map((value): JsonEntry => ({ kind: 'item', at: ['permissions', 'ask'], value })),
    ...hookEntries('claude', kit.events, hook, { 'before-tool': 'Bash|PowerShell|Read|Grep|Edit|Write|NotebookEdit' }),
  ];
  return { kind: 'entries', path: posix.join(dir, claudeSettingsPath(config)), entries };
}

function instructions(setup: Setup): Wanted[] {
  const { config, view, render } = setup;
  const own = claudeInstructionFiles(view);
  // A new CLAUDE.md would stop Claude Code from reading the project's AGENTS.md.
  const file = own[0] ?? (config.local || view.exists(AGENTS_MD) ? undefined : 'CLAUDE.md');
  const getsAgentsMd = usesAgentsMd(setup) && (!file || own.some((path) => loads(view, path, AGENTS_MD)));
  const agreement = render(AGREEMENT_FILE);
  const note = `<!-- Claude Code gets this text through ${AGENTS_MD}, so "paths" keeps it from loading twice. -->`;
  const text = getsAgentsMd ? withFrontmatter({ paths: [AGREEMENT_FILE] }, `${note}\n\n${agreement}`) : agreement;
  const rule: Wanted = { kind: 'managed', path: AGREEMENT_FILE, text };
  if (!file || config.local || (getsAgentsMd && isSameFile(view, file, AGENTS_MD))) return [rule];
  return [rule, markdownBlock(view, file, render('CLAUDE.md', { getsAgentsMd }))];
}

function agentFile({ name, description, access, web, cheap, maxTurns, prompt }: Kit['agents'][number]): Wanted {
  // Claude Code drops Grep from an agent that has Bash.
  const tools = { read: ['Read', 'Grep', 'Glob'], shell: ['Read', 'Bash'], write: ['Read', 'Bash', 'Edit', 'Write'] };
  const fields = {
    name,
    description,
    tools: [...tools[access], ...(web ? ['WebSearch', 'WebFetch'] : [])].join(', '),
    model: cheap ? 'haiku' : undefined,
    maxTurns,
  };
  return { kind: 'managed', path: `.claude/agents/${name}.md`, text: withFrontmatter(fields, prompt) };
}

export const claude: Client = {
  id: 'claude',
  signs: ['.claude', 'CLAUDE.md'],
  skillsDir: '.claude/skills',
  wants(setup, kit) {
    // Claude Code loads the root's personal settings from every folder.
    const dirs = setup.config.local ? [] : setup.detection.stacks.map(({ dir }) => dir);
    const apps = [...new Set(dirs)].filter((dir) => dir !== '.').slice(0, MAX_APP_FOLDERS);
    const places = ['the root', ...apps].join(', ');
    return {
      files: [
        ...instructions(setup),
        ...['.', ...apps].map((dir) => settings(setup, kit, dir)),
        ...kit.agents.map(agentFile),
      ],
      userSteps: [
        `Claude Code: start it in ${apps.length ? 'one of: ' : ''}${places}. In any other folder it loads no hooks or deny rules.`,
      ],
    };
  },
};
