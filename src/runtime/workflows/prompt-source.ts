/** Begins every message of the harness. */
export const SIGNATURE = 'agent-harness:';

const RELAYED = /^\s*(?:agent-harness:|Stop hook feedback:|<(?:task-notification|teammate-message|hook_prompt)\b)/;

/** Clients also submit a subagent's result, and a hook's refusal of a stop, as prompts. */
export function isFromUser(prompt: string): boolean {
  return !RELAYED.test(prompt);
}
