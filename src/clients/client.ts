import type { ClientId } from '../base/names.ts';
import type { SecretFiles } from '../base/secret-files.ts';
import type { Advice, Agent, Setup } from '../packs/pack.ts';
import type { Wanted } from '../plan/wanted.ts';
import type { EventKind } from '../runtime/hooks/event.ts';

/** What the chosen packs ask of every client. */
export interface Kit {
  agents: (Agent & { prompt: string })[];
  events: EventKind[];
  askCommands: string[];
  secrets: SecretFiles;
}

export interface ClientFiles {
  files: Wanted[];
  notices?: string[];
  tips?: Advice[];
  /** Trust and approvals, which only the user may give. */
  userSteps?: Advice[];
}

export interface Client {
  id: ClientId;
  /** Paths whose presence shows that a project uses this client. */
  signs: string[];
  skillsDir: string;
  wants(setup: Setup, kit: Kit): ClientFiles;
}
