import { core } from './core.ts';
import { hud } from './hud.ts';
import type { Pack } from './pack.ts';
import { routing } from './routing.ts';
import { team } from './team.ts';
import { workflows } from './workflows.ts';

export const PACKS: Pack[] = [core, team, routing, workflows, hud];
