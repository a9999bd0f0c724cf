import { join } from 'node:path';
import { HARNESS_DIR } from '../../base/layout.ts';
import { readJson } from '../../base/text-file.ts';

/** Set for the user's command, which may call our script in turn. */
const NESTED = 'AGENT_HARNESS_STATUS_LINE';
const TIMEOUT_MS = 5000;

function commandIn(file: string): string | undefined {
  try {
    const command = (readJson(file) as { statusLine?: { command?: unknown } } | undefined)?.statusLine?.command;
    return typeof command === 'string' ? command : undefined;
  } catch {
    // Claude Code drops a settings file that it cannot read, and says so itself.
    return undefined;
  }
}

/** The command that Claude Code would run if ours were not set: the next in its order of settings files. */
function hiddenCommand(projectDir: string, env: NodeJS.ProcessEnv): string | undefined {
  const userDir = env.CLAUDE_CONFIG_DIR || join(process.getBuiltinModule('node:os').homedir(), '.claude');
  const files = [
    join(projectDir, '.claude', 'settings.local.json'),
    join(projectDir, '.claude', 'settings.json'),
    join(userDir, 'settings.json'),
  ];
  const isOurs = (command: string): boolean =>
    command.startsWith('node -e') && command.includes(`${HARNESS_DIR}/statusline`);
  const commands = files.flatMap((file) => commandIn(file) || []);
  // Where the first is not ours, Claude Code is running it already, and it has called this script.
  return isOurs(commands[0] ?? '') ? commands.find((command) => !isOurs(command)) : undefined;
}

/** On Windows, Claude Code runs a status line in Git Bash, which sets SHELL, or else in PowerShell. */
export function statusShell(platform: NodeJS.Platform, env: NodeJS.ProcessEnv): string {
  return platform === 'win32' ? env.CLAUDE_CODE_GIT_BASH_PATH || env.SHELL || 'powershell.exe' : '/bin/sh';
}

/**
 * A project's status line hides the one in the user's own settings, and what is committed cannot know who has one.
 * So it is looked up on each run, and given the same input.
 */
export function userStatusLine(projectDir: string, input: string): string {
  const { env, platform } = process;
  const command = env[NESTED] ? undefined : hiddenCommand(projectDir, env);
  if (!command) return '';
  const { stdout } = process.getBuiltinModule('node:child_process').spawnSync(command, {
    shell: statusShell(platform, env),
    input,
    env: { ...env, [NESTED]: '1' },
    encoding: 'utf8',
    timeout: TIMEOUT_MS,
    windowsHide: true,
  });
  return stdout?.trimEnd() ?? '';
}
