import { stripVTControlCharacters } from 'node:util';
import { CLIENT_NAMES, type ClientId } from '../../base/names.ts';
import { Refusal } from '../../base/refusal.ts';
import { HEADLESS } from '../../clients/headless.ts';
import { isDelegate } from '../contract/agents.ts';
import { shortened } from '../contract/wording.ts';
import { maskSecrets } from '../guard/mask.ts';
import { findProgram } from '../process/program.ts';
import type { Project } from '../project.ts';
import type { Routing } from './routes.ts';
import { withSlot } from './slots.ts';
import { newRunId, recordStep } from './trace.ts';

const MAX_STEP_CHARACTERS = 200;
const HEARTBEAT_MS = 30_000;

/** One delegate or review, from the moment it has a place among the running ones. */
export interface Run {
  id: string;
  project: Project;
  category: string;
  startedAt: number;
  deadline: number;
  /** Calls made so far. */
  calls: number;
  /** Shows a line on standard error, and keeps it for `trace`. */
  say(line: string): void;
  /** Says a line that came from a client: masked, and short. */
  step(line: string): void;
  /** Says a line unless it has been said. */
  notice(line: string): void;
}

export function refuseInDelegate(): void {
  if (!isDelegate()) return;
  throw new Refusal('A delegate cannot delegate further. Do the work yourself, or say in your answer what is left.');
}

/**
 * Without the network a client would only fail after its retries, and blame the connection. Codex marks a sandbox that
 * has no network, but not one in which only the client's own folder is read-only.
 */
function checkCodexSandbox({ routes }: Routing): void {
  const isOffline = process.env.CODEX_SANDBOX_NETWORK_DISABLED === '1';
  if (!isOffline && !process.env.CODEX_THREAD_ID) return;
  const clients: ClientId[] = routes.map(({ client }) => client);
  const client = clients.find((id) => findProgram(id)) ?? (clients[0] as ClientId);
  const wayOut =
    'run this command again with sandbox_permissions "with_additional_permissions", asking for network access and ' +
    `for write access to ${HEADLESS[client].stateDirs.join(', ')} (and to .git for --worktree). ` +
    'Where that is not offered, ask for "require_escalated".';
  if (isOffline) throw new Refusal(`Codex's sandbox has no network, which ${CLIENT_NAMES[client]} needs. So ${wayOut}`);
  console.error(`If this fails in Codex's sandbox, ${wayOut}`);
}

export async function withRun<Result>(
  project: Project,
  routing: Routing,
  timeoutSeconds: number | undefined,
  work: (run: Run) => Promise<Result>,
): Promise<Result> {
  checkCodexSandbox(routing);
  const id = newRunId();
  const noticed = new Set<string>();
  function say(line: string): void {
    console.error(line);
    recordStep(project.root, id, line);
  }
  function step(line: string): void {
    say(shortened(maskSecrets(project, stripVTControlCharacters(line)).replace(/\s+/g, ' '), MAX_STEP_CHARACTERS));
  }
  function notice(line: string): void {
    if (!noticed.has(line)) say(line);
    noticed.add(line);
  }

  return withSlot(project, routing, say, () => {
    const startedAt = Date.now();
    const limit = timeoutSeconds ?? project.config.routing.timeoutSeconds;
    const heartbeat = setInterval(() => {
      console.error(`Still working: ${Math.round((Date.now() - startedAt) / 1000)} s of ${limit} s.`);
    }, HEARTBEAT_MS);
    const { category } = routing;
    const deadline = startedAt + limit * 1000;
    const run: Run = { id, project, category, startedAt, deadline, calls: 0, say, step, notice };
    return work(run).finally(() => clearInterval(heartbeat));
  });
}
