import { posix } from 'node:path';
import { AGREEMENT_FILE, HOOK_FILE } from '../../base/layout.ts';
import type { Setup } from '../../packs/pack.ts';
import type { JsonEntry, Wanted } from '../../plan/wanted.ts';
import type { Client, Kit } from '../client.ts';
import { withFrontmatter } from '../frontmatter.ts';
import { HOOK_TIMEOUT_SECONDS, hookEntries } from '../hook-command.ts';
import {
  AGENTS_MD,
  agreementCarriers,
  claudeInstructionFiles,
  hasOwnText,
  isSameFile,
  isWritable,
  loads,
  markdownBlock,
} from '../instructions.ts';
import { claudeDenyRules } from './secret-rules.ts';

const FEW_FOLDERS = 10;
const MAX_APP_FOLDERS = 30;
export const PERSONAL_FILE = 'CLAUDE.local.md';

export const CLAUDE_SETTINGS = ['.claude/settings.json', '.claude/settings.local.json'] as const;

/** Some projects commit the personal file by accident, and a personal install then takes the other. */
export function claudeSettingsPath(setup: Setup): string {
  const [shared, personal] = CLAUDE_SETTINGS;
  if (!setup.config.local) return shared;
  return isWritable(setup, personal) || !isWritable(setup, shared) ? personal : shared;
}

/** Started in a subfolder, Claude Code loads only that folder's settings, so each app's folder gets its own. */
function settings(setup: Setup, kit: Kit, dir: string): Wanted {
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
  return { kind: 'entries', path: posix.join(dir, claudeSettingsPath(setup)), entries };
}

function instructions(setup: Setup): Wanted[] {
  const { config, view, render } = setup;
  const carriers = agreementCarriers(setup);
  const own = claudeInstructionFiles(view);
  const carrierOf = (path: string): string | undefined => carriers.find((other) => isSameFile(view, path, other));
  // A new CLAUDE.md would stop Claude Code from reading the project's AGENTS.md.
  const isFree = carrierOf('CLAUDE.md') || !(config.local || hasOwnText(view, AGENTS_MD));
  const file = own[0] ?? (isFree ? 'CLAUDE.md' : undefined);
  const loaded = own.length > 0 ? own : [file ?? AGENTS_MD];
  const carrier = carriers.find((other) => loaded.some((path) => loads(view, path, other)));

  const agreement = render(AGREEMENT_FILE);
  const note = `<!-- Claude Code gets this text through ${carrier}, so "paths" keeps it from loading twice. -->`;
  const text = carrier ? withFrontmatter({ paths: [AGREEMENT_FILE] }, `${note}\n\n${agreement}`) : agreement;
  const rule: Wanted = { kind: 'managed', path: AGREEMENT_FILE, text };
  if (file && !config.local && !carrierOf(file)) {
    return [rule, markdownBlock(view, file, render('CLAUDE.md', { carrier }))];
  }
  // A personal file stops it too. That is one person's matter, so the shared rule stays as it is.
  const isCutOff = !file && carrier && hasOwnText(view, PERSONAL_FILE) && !loads(view, PERSONAL_FILE, AGENTS_MD);
  return isCutOff && isWritable(setup, PERSONAL_FILE) ? [rule, markdownBlock(view, PERSONAL_FILE, agreement)] : [rule];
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

/** The stacks' folders and, where they are few, the packages that have checks of their own. */
function appFolders({ detection: { stacks, verify } }: Setup): string[] {
  const foldersOf = (parts: { dir: string }[]): string[] =>
    [...new Set(parts.map(({ dir }) => dir))].filter((dir) => dir !== '.');
  const all = foldersOf([...stacks, ...verify]);
  return all.length <= FEW_FOLDERS ? all : foldersOf(stacks).slice(0, MAX_APP_FOLDERS);
}

export const claude: Client = {
  id: 'claude',
  signs: ['.claude', 'CLAUDE.md'],
  skillsDir: '.claude/skills',
  wants(setup, kit) {
    // Claude Code loads the root's personal settings from every folder.
    const apps = setup.config.local ? [] : appFolders(setup);
    const places = apps.length > 0 ? `the root or in ${apps.join(', ')}` : 'the root';
    const text = `Claude Code: start it in ${places}. In any other folder it loads no hooks or deny rules.`;
    return {
      files: [
        ...instructions(setup),
        ...['.', ...apps].map((dir) => settings(setup, kit, dir)),
        ...kit.agents.map(agentFile),
      ],
      userSteps: [{ path: claudeSettingsPath(setup), text }],
    };
  },
};
