import { CLIENT_IDS, type ClientId, isClientId } from '../../base/names.ts';
import { Refusal } from '../../base/refusal.ts';

/** Stands for a person, or a script, wherever no client's marker is set. */
export const USER = 'user';
/** The reviewing subagent. Its context is fresh, so it is someone else even on the implementer's client. */
export const CROSS_REVIEWER = 'cross-reviewer';

/** Variables that each client sets in its agent's shell. Claude Code, most often the outer one of two, comes last. */
const MARKERS: [variable: string, client: ClientId][] = [
  ['CODEX_THREAD_ID', 'codex'],
  ['GEMINI_CLI', 'gemini'],
  ['OPENCODE', 'opencode'],
  ['CLAUDECODE', 'claude'],
];

/** The client whose agent runs this process. */
export function callingAgent(env: NodeJS.ProcessEnv = process.env): ClientId | undefined {
  const declared = env.AGENT_HARNESS_AGENT ?? '';
  return isClientId(declared) ? declared : MARKERS.find(([variable]) => env[variable])?.[1];
}

export function isDelegate(env: NodeJS.ProcessEnv = process.env): boolean {
  return env.AGENT_HARNESS_DELEGATE === '1';
}

/** A delegate inherits its caller's markers, so it is given these, which win over them. */
export function delegateMarkers(client: ClientId): Record<string, string> {
  return { AGENT_HARNESS_AGENT: client, AGENT_HARNESS_DELEGATE: '1' };
}

/** One spelling for each agent, so that `Claude Code` or `claude (opus)` cannot approve the work of `claude`. */
export function agentName(typed: string): string {
  const name = typed.trim().toLowerCase();
  const first = name.replace(/(?:-code|-cli)?(?:[\s(/:].*)?$/s, '');
  return isClientId(first) ? first : name.replace(/\s+/g, '-');
}

/** A client, the cross-reviewer or a person, as given to a flag. */
export function namedAgent(flag: string, typed: string): string {
  const name = agentName(typed);
  if (/^[\p{L}\p{N}][\p{L}\p{N}_.@+-]{0,63}$/u.test(name)) return name;
  throw new Refusal(`${flag} takes a short name, such as ${CLIENT_IDS.join(', ')} or ${USER}.`);
}
