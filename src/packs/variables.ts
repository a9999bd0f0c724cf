import { HARNESS } from '../base/layout.ts';
import { CLIENT_IDS, type ClientId, PACK_IDS, type PackId } from '../base/names.ts';
import { commandLine } from '../detect/detection.ts';
import type { Setup } from './pack.ts';

/** What every template can use, a team's own included. docs/templates.md describes each. */
export interface Variables {
  name: string;
  harness: string;
  packageManager: string;
  agents: Record<ClientId, boolean>;
  packs: Record<PackId, boolean>;
  stacks: { id: string; label: string; dir: string }[];
  verify: string[];
}

function flags<Id extends string>(all: readonly Id[], chosen: readonly Id[]): Record<Id, boolean> {
  return Object.fromEntries(all.map((id) => [id, chosen.includes(id)])) as Record<Id, boolean>;
}

export function templateVariables({ config, detection, presets }: Omit<Setup, 'render'>): Variables {
  return {
    name: config.name || detection.name,
    harness: HARNESS,
    packageManager: detection.packageManager ?? '',
    agents: flags(CLIENT_IDS, config.agents),
    packs: flags(PACK_IDS, ['core', ...config.packs]),
    stacks: detection.stacks.map(({ id, dir }) => ({ id, dir, label: presets.find((p) => p.id === id)?.label ?? id })),
    verify: detection.verify.map(commandLine),
  };
}
