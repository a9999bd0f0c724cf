// Settings, and what Claude Code does with the file that holds them. test/clients asks the real client the same.
const hook = { type: 'command', command: 'true' };
const under = (event, ...hooks) => ({ hooks: { [event]: [{ hooks }] } });

export const DROPPED = {
  model: { model: 5 },
  env: { env: 'A=1' },
  permissions: { permissions: [] },
  'permissions.allow': { permissions: { allow: 'Bash' } },
  'permissions.defaultMode': { permissions: { defaultMode: 'yolo' } },
  'sandbox.enabled': { sandbox: { enabled: 'true' } },
  'statusLine.type': { statusLine: { command: 'date' } },
  cleanupPeriodDays: { cleanupPeriodDays: '3' },
  disableAllHooks: { disableAllHooks: 'false' },
  apiKeyHelper: { apiKeyHelper: true },
  enabledMcpjsonServers: { enabledMcpjsonServers: true },
  'hooks.PreToolUse.0.hooks': { hooks: { PreToolUse: [hook] } },
  'hooks.PreToolUse.0.hooks.0.command': under('PreToolUse', { type: 'command' }),
  'hooks.PreToolUse.0.hooks.0.timeout': under('PreToolUse', { ...hook, timeout: '5' }),
  'hooks.PermissionRequest.0.hooks.0.type': under('PermissionRequest', { command: 'true' }),
};

export const KEPT = {
  'an unknown key': { ours: 1 },
  'a number in env': { env: { PORT: 3000 } },
  'a rule that is no text': { permissions: { deny: [1] } },
  'the manual mode': { permissions: { defaultMode: 'manual' } },
  'a bad Stop hook': under('Stop', { type: 'command' }),
  'a prompt hook': under('PreToolUse', { type: 'prompt', prompt: 'Is it safe?' }),
};
