import { parse } from 'smol-toml';
import { CONFIG_FILE, HOOK_FILE } from '../../base/layout.ts';
import type { Setup } from '../../packs/pack.ts';
import type { TomlTable, Wanted } from '../../plan/wanted.ts';
import type { Client, ClientFiles, Kit } from '../client.ts';
import { HOOK_TIMEOUT_SECONDS, hookEntries, rootFinder } from '../hook-command.ts';
import { AGENTS_MD, agentsMdBlock, hasOwnText, isWritable, standaloneAgreement } from '../instructions.ts';
import { codexDeniedGlobs } from './secret-globs.ts';

export const CODEX_CONFIG = '.codex/config.toml';
export const CODEX_HOOKS = '.codex/hooks.json';
export const CODEX_OVERRIDE = 'AGENTS.override.md';
const PROFILE = 'harness';

interface SandboxSettings {
  sandbox_mode?: string;
  default_permissions?: string;
  sandbox_workspace_write?: { network_access?: boolean; writable_roots?: string[] };
}

function ownSandbox({ view }: Setup): SandboxSettings {
  try {
    return parse(view.read(CODEX_CONFIG) ?? '');
  } catch {
    return {}; // Planning refuses the file, with its line.
  }
}

/** Our profile takes the place of the project's sandbox settings, so it starts from what they allow. */
function denyProfile(setup: Setup, { secrets }: Kit): { tables: TomlTable[]; tip?: string } {
  if (!setup.config.secrets.codexSandbox) return { tables: [] };
  const {
    sandbox_mode: mode,
    default_permissions: chosen = PROFILE,
    sandbox_workspace_write: extra,
  } = ownSandbox(setup);
  if (mode === 'danger-full-access' || chosen !== PROFILE) {
    return {
      tables: [],
      tip: `${CODEX_CONFIG} chooses its own sandbox, so only the hooks keep secret files from Codex.`,
    };
  }
  const denied = codexDeniedGlobs(secrets, setup.view.tracked(secrets.hidden));
  const each = (keys: string[], access: string): Record<string, string> =>
    Object.fromEntries(keys.map((key) => [key, access]));
  const profile = ['permissions', PROFILE];
  const isReadOnly = mode === 'read-only';
  return {
    tables: [
      { table: [], values: { default_permissions: PROFILE } },
      // Without this, a command that the user approves gets no network under a deny profile.
      { table: ['features'], values: { exec_permission_approvals: true } },
      { table: profile, values: { extends: isReadOnly ? ':read-only' : ':workspace' } },
      ...(extra?.network_access && !isReadOnly ? [{ table: [...profile, 'network'], values: { enabled: true } }] : []),
      {
        table: [...profile, 'filesystem'],
        values: { glob_scan_max_depth: 6, ...each(isReadOnly ? [] : (extra?.writable_roots ?? []), 'write') },
      },
      { table: [...profile, 'filesystem', ':workspace_roots'], values: each(denied, 'deny') },
    ],
    tip:
      "Codex's sandbox hides secret files from tests too. If yours need one, " +
      `set secrets.codexSandbox to false in ${CONFIG_FILE} and re-run.`,
  };
}

function agentFile({ name, description, cheap, prompt }: Kit['agents'][number]): Wanted {
  const body = prompt.replaceAll('\\', '\\\\').replaceAll('"""', '""\\"');
  const lines = [
    `name = ${JSON.stringify(name)}`,
    `description = ${JSON.stringify(description)}`,
    ...(cheap ? ['model_reasoning_effort = "low"'] : []),
    `developer_instructions = """\n${body}"""`,
  ];
  return { kind: 'managed', path: `.codex/agents/${name}.toml`, text: `${lines.join('\n')}\n` };
}

/** The agreement goes in the files that Codex reads, or in its config where a personal install cannot edit them. */
function instructions(setup: Setup): { files: Wanted[]; tables: TomlTable[]; notices: string[] } {
  const read = hasOwnText(setup.view, CODEX_OVERRIDE) ? CODEX_OVERRIDE : AGENTS_MD;
  const files = [...new Set([AGENTS_MD, read])]
    .filter((path) => isWritable(setup, path))
    .map((path) => agentsMdBlock(setup, path));
  if (isWritable(setup, read)) return { files, tables: [], notices: [] };
  const loss = `Git tracks both ${read} and ${CODEX_CONFIG}, so Codex goes without the working agreement.`;
  return {
    files,
    tables: [{ table: [], values: { developer_instructions: standaloneAgreement(setup) } }],
    notices: isWritable(setup, CODEX_CONFIG) ? [] : [loss],
  };
}

export const codex: Client = {
  id: 'codex',
  signs: ['.codex'],
  skillsDir: '.agents/skills',
  wants(setup, kit): ClientFiles {
    const { tables, tip } = denyProfile(setup, kit);
    const agreement = instructions(setup);
    const general: TomlTable[] = [
      { table: [], values: { suppress_unstable_features_warning: true } },
      { table: ['features'], values: { omit_skill_descriptions: false } },
      ...agreement.tables,
    ];
    const hook = { type: 'command', command: `${rootFinder(HOOK_FILE)} codex`, timeout: HOOK_TIMEOUT_SECONDS };
    const hooks = hookEntries('codex', kit.events, hook, { 'before-tool': 'Bash|Edit|Write' });
    const rules = '.codex/rules/agent-harness.rules';
    const patterns = kit.askCommands.map((command) =>
      command
        .split(/\s+/)
        .map((word) => JSON.stringify(word))
        .join(', '),
    );
    return {
      files: [
        ...agreement.files,
        { kind: 'toml', path: CODEX_CONFIG, tables: [...general, ...tables] },
        { kind: 'entries', path: CODEX_HOOKS, entries: hooks },
        { kind: 'managed', path: rules, text: setup.render(rules, { patterns }) },
        ...kit.agents.map(agentFile),
      ],
      notices: agreement.notices,
      tips: tip ? [{ path: CODEX_CONFIG, text: tip }] : [],
      userSteps: [
        {
          path: CODEX_HOOKS,
          text: 'Codex: trust this folder when it asks, then approve the hooks under /hooks. Until then it skips them silently.',
        },
      ],
    };
  },
};
