import { dirname, join } from 'node:path';
import { Refusal } from '../../base/refusal.ts';
import { readText } from '../../base/text-file.ts';
import { variable } from './program.ts';

export interface Launch {
  file: string;
  args: string[];
  windowsVerbatimArguments: boolean;
}

const CMD_SPECIAL = /[()[\]%!^"`<>&|;, *?]/g;
/** cmd.exe takes 8,191 characters, some of which go to its own name and flags. */
const MAX_CMD_LINE = 8_000;
/** How a shim of npm, pnpm or Yarn ends: Node's flags, then a file named from the shim's folder, then all arguments. */
const SHIM_CALL = /((?: +--[\w=-]+)*) *"%(?:dp0%|~dp0)\\?([^"%]+)" +%\*[\s)]*$/;

/** Quotes by the C runtime's rules, then escapes twice: cmd.exe reads the line, and the shim's `%*` again. */
function batchArgument(argument: string): string {
  const quoted = `"${argument.replace(/(\\*)("|$)/g, (_, slashes, quote) => `${slashes}${slashes}${quote && '\\"'}`)}"`;
  return quoted.replace(CMD_SPECIAL, '^^^$&');
}

function direct(file: string, args: readonly string[]): Launch {
  return { file, args: [...args], windowsVerbatimArguments: false };
}

/** What a package manager's shim would start. */
function behindShim(shim: string, text: string, args: readonly string[]): Launch | undefined {
  const [, flags = '', path] = SHIM_CALL.exec(text) ?? [];
  if (!path) return undefined;
  const target = join(dirname(shim), ...path.split('\\'));
  if (/\.exe$/i.test(target)) return direct(target, args);
  const nodeFlags = flags.split(' ').filter(Boolean);
  return text.includes('\\node.exe"') ? direct(process.execPath, [...nodeFlags, target, ...args]) : undefined;
}

/**
 * How to start a program. Node refuses to start a `.cmd` or `.bat` file itself, and cmd.exe is too short of room for
 * Codex's sandbox profile, so a shim is passed over where it can be.
 */
export function launchOf(
  program: string,
  args: readonly string[],
  env: NodeJS.ProcessEnv,
  platform: NodeJS.Platform = process.platform,
): Launch {
  if (platform !== 'win32' || !/\.(?:cmd|bat)$/i.test(program)) return direct(program, args);
  const line = [program.replace(CMD_SPECIAL, '^$&'), ...args.map(batchArgument)].join(' ');
  const fits = line.length <= MAX_CMD_LINE && !/[\r\n]/.test(line);
  const text = readText(program) ?? '';
  // pnpm's shims set NODE_PATH, through which a linter finds its plugins.
  const behind = fits && text.includes('NODE_PATH') ? undefined : behindShim(program, text, args);
  if (behind) return behind;
  if (!fits) {
    throw new Refusal(
      `${program} is a batch file, and cmd.exe cannot pass it a line break or over ${MAX_CMD_LINE} characters. ` +
        "Put the program's own .exe, or the shim that npm installs, ahead of it on PATH.",
    );
  }
  const file = variable(env, 'COMSPEC') ?? 'cmd.exe';
  return { file, args: ['/d', '/s', '/c', `"${line}"`], windowsVerbatimArguments: true };
}
