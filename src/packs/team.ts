import { CONFIG_FILE, HARNESS, HARNESS_DIR, NOTES_DIR } from '../base/layout.ts';
import type { OptionalAgent } from '../config/team.ts';
import type { Wanted } from '../plan/wanted.ts';
import { SPEC_TEMPLATE_FILE, TASK_FILE } from '../runtime/team/layout.ts';
import type { Agent, Pack, Setup } from './pack.ts';

const AGENTS: Agent[] = [
  {
    name: 'codex-reasoner',
    description: 'Has Codex analyse logic, security, races or a root cause.',
    access: 'shell',
  },
  {
    name: 'gemini-researcher',
    description: 'Has Gemini check official docs and current APIs, or draft a spec.',
    access: 'shell',
    web: true,
  },
];

const OPTIONAL: (Agent & { name: OptionalAgent; suits(setup: Setup): boolean })[] = [
  {
    name: 'test-writer',
    description: 'Writes and runs tests for a change or a bug.',
    access: 'write',
    suits: ({ detection }) => detection.verify.some(({ kind }) => kind === 'test'),
  },
  {
    name: 'db-migration-reviewer',
    description: 'Reviews a schema migration for data loss, locks and rollback.',
    access: 'read',
    suits: ({ presets }) => presets.some(({ migrations }) => migrations),
  },
];

const SHARED_SEEDS = [
  `${NOTES_DIR}/PROGRESS.md`,
  `${NOTES_DIR}/architecture.md`,
  `${NOTES_DIR}/conventions.md`,
  SPEC_TEMPLATE_FILE,
];

function suggestions(setup: Setup): string[] {
  if (setup.config.team.agents.length > 0) return [];
  const names = OPTIONAL.filter(({ suits }) => suits(setup)).map(({ name }) => `"${name}"`);
  if (names.length === 0) return [];
  return [
    `Optional agents suit this stack: set "team": { "agents": [${names.join(', ')}] } in ${CONFIG_FILE} and re-run.`,
  ];
}

export const team: Pack = {
  id: 'team',
  summary: 'reasoner and researcher agents, specs, notes, fix on edit',
  contribute: (setup) => ({
    files: [
      { kind: 'seed', path: TASK_FILE, text: setup.render(TASK_FILE), personal: true },
      ...SHARED_SEEDS.map((path): Wanted => ({ kind: 'seed', path, text: setup.render(path) })),
    ],
    skills: ['new-spec', 'update-task', 'add-rule', 'update-architecture'],
    agents: [...AGENTS, ...OPTIONAL.filter(({ name }) => setup.config.team.agents.includes(name))],
    events: ['start', 'before-tool', 'after-tool', 'stop'],
    rules: [
      `Before changing code, read \`conventions.md\` in \`${NOTES_DIR}/\`. Never build a spec that is still a draft.`,
    ],
    askCommands: [`${HARNESS} spec confirm`],
    ignored: [TASK_FILE.slice(`${HARNESS_DIR}/`.length)],
    tips: suggestions(setup).map((text) => ({ path: SPEC_TEMPLATE_FILE, text })),
  }),
};
