import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { CLIENT_IDS, PACK_IDS } from '../base/names.ts';
import { Refusal } from '../base/refusal.ts';
import { projectView } from '../plan/view.ts';
import type { Request } from './install-plan.ts';

export interface InstallFlags {
  yes?: boolean;
  preset?: string[];
  agents?: string[];
  with?: string[];
  without?: string[];
  name?: string;
  force?: boolean;
  dryRun?: boolean;
  check?: boolean;
  local?: boolean;
  templates?: string;
  keepMine?: string[];
  takeNew?: string[];
  restore?: string[];
  json?: boolean;
}

/** Reads a flag that takes a comma list and may be repeated. */
export function commaList(value: string, earlier: string[] = []): string[] {
  return [...earlier, ...value.split(',').map((item) => item.trim())].filter(Boolean);
}

/** PowerShell takes `claude,codex` for an array, which npx.ps1 passes on as `claude codex`. */
const idList = (ids: string[] | undefined): string[] | undefined =>
  ids && [...new Set(ids.flatMap((id) => id.toLowerCase().split(/\s+/)))];

function known<Id extends string>(flag: string, given: string[] | undefined, ids: readonly Id[]): Id[] | undefined {
  const list = idList(given);
  const unknown = list?.find((id) => !ids.includes(id as Id));
  if (unknown) throw new Refusal(`${flag}: there is no "${unknown}". Choose from ${ids.join(', ')}.`);
  return list as Id[] | undefined;
}

/** The folder as the config holds it. It is typed from the current folder or, failing that, from the project's root. */
function templatesPath(root: string, typed: string): string {
  return projectView(root).realPath(existsSync(typed) ? resolve(typed) : typed) || '.';
}

export function requestFrom(root: string, flags: InstallFlags): Request {
  const { name, local, templates, force, keepMine, takeNew, restore } = flags;
  const agents = known('--agents', flags.agents, CLIENT_IDS);
  const added = known('--with', flags.with, PACK_IDS);
  const without = known('--without', flags.without, PACK_IDS);
  const both = added?.find((id) => without?.includes(id));
  if (agents?.length === 0) throw new Refusal(`--agents is empty. Choose from ${CLIENT_IDS.join(', ')}.`);
  if (without?.includes('core')) throw new Refusal('--without core: every install has it. Use the remove command.');
  if (both) throw new Refusal(`--with and --without both name ${both}. Pass one of them.`);
  if (name && /\p{Cc}/u.test(name)) throw new Refusal('--name holds a line break or a control character. Take it out.');
  const answers = {
    name,
    agents,
    with: added,
    without,
    presets: idList(flags.preset),
    templates: templates && templatesPath(root, templates),
    local,
  };
  return { answers, force, keepMine, takeNew, restore };
}
