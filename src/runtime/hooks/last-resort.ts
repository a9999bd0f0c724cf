/** For when the real check has failed: whether a text so much as hints at a merge, a push or a publish. */
export function mayLand(text: string): boolean {
  return /\b(?:push|merge|publish|release|deploy)\b/.test(text);
}

/** For a hook that could not answer. With 1 the client tells the user and goes on; 2 refuses the call. */
export function exitCodeAfterFault(rawEvent: string): 1 | 2 {
  // The event may be what is damaged, so it is searched and not parsed. A command that starts with `*` is a patch.
  const command =
    /"(?:PreToolUse|BeforeTool)"/.test(rawEvent) && /"command":\s*"(?!\*)(?:[^"\\]|\\.){0,8192}/.exec(rawEvent);
  return command && mayLand(command[0].replace(/\\./g, ' ')) ? 2 : 1;
}

/** The same refusal as a reply, for where an exit code does not reach the client. */
export function refusalAfterFault(fault: string): string {
  const refusal = { hookEventName: 'PreToolUse', permissionDecision: 'deny', permissionDecisionReason: fault };
  return JSON.stringify({ systemMessage: fault, hookSpecificOutput: refusal });
}
