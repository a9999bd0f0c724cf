import * as v from 'valibot';
import { CLIENT_IDS, PACK_IDS } from '../base/names.ts';
import { delegationSettings } from './delegation.ts';
import { count, section, setting, strings, toggle } from './fields.ts';
import { teamSettings } from './team.ts';
import { workflowSettings } from './workflows.ts';

export const CONFIG_VERSION = 1;

export const configSchema = v.strictObject({
  $schema: v.optional(v.string()),
  version: setting(v.literal(CONFIG_VERSION), CONFIG_VERSION, 'The format of this file.'),
  name: setting(v.string(), '', "The project's name in generated text."),
  agents: setting(v.array(v.picklist(CLIENT_IDS)), ['claude', 'codex'], 'The clients to set up.'),
  packs: setting(v.array(v.picklist(PACK_IDS)), ['core', 'team'], 'The packs to install.'),
  presets: strings('Stacks to use in place of the detected ones.'),
  templates: setting(v.string(), '', "A folder of the team's own templates, from the project's root."),
  local: setting(v.boolean(), false, 'A personal install that leaves git status clean.'),
  secrets: section({
    add: strings('More secret files, as .gitignore-style patterns.'),
    allow: strings('Files that agents may read although they look secret.'),
    codexSandbox: toggle("Deny secret files in Codex's sandbox. Off leaves them to the hooks, so tests can read them."),
  }),
  hooks: section({
    briefing: toggle('Brief the agent on start, resume and compaction.'),
    scope: toggle("Refuse edits outside the open handoff's scope."),
    gate: toggle('Check the gate before a merge, a push to the default branch or a publish.'),
    secrets: toggle('Refuse commands that read secret files, and mask secret values in tool output.'),
    specGate: toggle('Leave `spec confirm` to a person, and mark an edited spec as a draft (team pack).'),
    fixOnEdit: toggle("Run the project's fixer on each edited file (team pack)."),
    stopCheck: toggle('Block one stop when edits are unverified or the current task is stale (team pack).'),
    keywords: toggle('Start modes from keywords in a prompt (workflows pack).'),
    lessons: toggle('Add learned skills whose triggers match a prompt (workflows pack).'),
  }),
  verify: section({ timeoutSeconds: count(1800, 'The deadline for one run of verify.') }),
  gate: section({
    defaultBranch: setting(v.string(), '', 'The protected branch, where git does not tell.'),
    commands: strings('More commands that publish, as their leading words.'),
  }),
  ...delegationSettings,
  ...teamSettings,
  ...workflowSettings,
});

export type Config = v.InferOutput<typeof configSchema>;
