import { HARNESS, HARNESS_DIR } from '../base/layout.ts';
import { CLIENT_NAMES } from '../base/names.ts';
import type { Kit } from '../clients/client.ts';
import { CLIENTS } from '../clients/index.ts';
import type { Wanted } from '../plan/wanted.ts';
import { presetById } from '../presets/index.ts';
import { secretFilesOf } from '../runtime/project.ts';
import { adoptionNotices, withAdoptedNotes } from './adoption.ts';
import { configSchemaFile } from './config-schema.ts';
import { policyOf } from './core.ts';
import { formatterFiles } from './formatters.ts';
import { PACKS } from './index.ts';
import type { Advice, Contribution, Setup } from './pack.ts';
import { checklistPath } from './profile.ts';
import { profileDrift } from './profile-drift.ts';
import { renderTemplate } from './render.ts';
import { templateVariables } from './variables.ts';

export interface WantedFiles {
  /** One for each path. */
  files: Wanted[];
  notices: string[];
  tips: Advice[];
  /** Trust and approvals, which only the user may give. */
  userSteps: Advice[];
  firstTry: string;
}

/** Packs and clients that share a JSON or TOML file each add their part; of any other file the first stands. */
function onePerPath(files: Wanted[]): Wanted[] {
  const byPath = new Map<string, Wanted>();
  for (const file of files) {
    const first = byPath.get(file.path);
    if (!first) byPath.set(file.path, file);
    else if (first.kind === 'entries' && file.kind === 'entries') first.entries = [...first.entries, ...file.entries];
    else if (first.kind === 'toml' && file.kind === 'toml') first.tables = [...first.tables, ...file.tables];
  }
  return [...byPath.values()];
}

function firstTry({ config }: Setup): string {
  const [lead = 'claude', other] = config.agents;
  if (!other) return `Run: ${HARNESS} verify`;
  return `Ask ${CLIENT_NAMES[lead]}: "Hand a small task to ${CLIENT_NAMES[other]}, then review it." Follow it with: ${HARNESS} status`;
}

/** Everything that an install wants but the config and the lock. */
export async function wantedFiles(
  input: Pick<Setup, 'config' | 'detection' | 'view'>,
  { force, takeNew }: { force?: boolean; takeNew?: string[] } = {},
): Promise<WantedFiles> {
  const { config, detection } = input;
  const presets = [...new Set(detection.stacks.map(({ id }) => presetById(id)))];
  const checklists = presets
    .filter((preset) => preset.checklist)
    .map((preset) => ({ label: preset.label, path: checklistPath(preset) }));
  const variables = { ...templateVariables({ ...input, presets }), checklists, rules: [] as string[] };
  const setup: Setup = { ...input, presets, render: (path, more) => renderTemplate(path, { ...variables, ...more }) };

  const contributions = PACKS.filter(({ id }) => variables.packs[id]).map((pack) => pack.contribute(setup));
  const all = <Key extends keyof Contribution>(key: Key): NonNullable<Contribution[Key]> =>
    [...new Set(contributions.flatMap((contribution): unknown[] => contribution[key] ?? []))] as never;
  variables.rules = all('rules');

  const kit: Kit = {
    agents: all('agents').map((agent) => ({ ...agent, prompt: setup.render(`.claude/agents/${agent.name}.md`) })),
    events: all('events'),
    askCommands: all('askCommands'),
    secrets: secretFilesOf({ config, policy: policyOf(setup) }),
  };
  const clients = CLIENTS.filter(({ id }) => config.agents.includes(id));
  const wants = clients.map((client) => client.wants(setup, kit));
  const skills = all('skills').flatMap((name): Wanted[] => {
    const text = setup.render(`.agents/skills/${name}/SKILL.md`);
    return clients.map(({ skillsDir }) => ({ kind: 'managed', path: `${skillsDir}/${name}/SKILL.md`, text }));
  });
  const ignoreFile = `${HARNESS_DIR}/.gitignore`;
  const builtIn = onePerPath([
    ...wants.flatMap((wanted) => wanted.files),
    ...all('files'),
    ...skills,
    configSchemaFile(),
    { kind: 'managed', path: ignoreFile, text: setup.render(ignoreFile, { ignored: all('ignored') }) },
  ]);
  const adopted = withAdoptedNotes(builtIn, setup);
  const files = config.templates
    ? (await import('./team-templates.ts')).withTeamTemplates(adopted, setup, variables)
    : adopted;

  return {
    files: [...files, ...formatterFiles(files, setup)],
    notices: [
      ...all('notices'),
      ...wants.flatMap((wanted) => wanted.notices ?? []),
      ...adoptionNotices(setup, force || Boolean(takeNew?.length)),
      ...(force ? [] : profileDrift(setup)),
    ],
    tips: [...all('tips'), ...wants.flatMap((wanted) => wanted.tips ?? [])],
    userSteps: wants.flatMap((wanted) => wanted.userSteps ?? []),
    firstTry: firstTry(setup),
  };
}
