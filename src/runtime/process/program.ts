import { accessSync, constants, statSync } from 'node:fs';
import { resolve } from 'node:path';

/** Windows spells its variables in any case, and a copy of `process.env` no longer hides that. */
export function variable(env: NodeJS.ProcessEnv, name: string): string | undefined {
  return env[name] ?? Object.entries(env).find(([key]) => key.toUpperCase() === name)?.[1];
}

function isProgram(path: string, platform: NodeJS.Platform): boolean {
  try {
    accessSync(path, platform === 'win32' ? constants.F_OK : constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** On Windows a file runs by its extension: the bare `codex` beside `codex.cmd` is a script for POSIX shells. */
function spellings(name: string, env: NodeJS.ProcessEnv): string[] {
  const extensions = (variable(env, 'PATHEXT') || '.COM;.EXE;.BAT;.CMD').toLowerCase().split(';').filter(Boolean);
  if (extensions.some((extension) => name.toLowerCase().endsWith(extension))) return [name];
  return extensions.map((extension) => name + extension);
}

/** The absolute path of a program on PATH. A name with a slash is looked up from `cwd` instead. */
export function findProgram(
  name: string,
  env: NodeJS.ProcessEnv = process.env,
  platform: NodeJS.Platform = process.platform,
  cwd: string = process.cwd(),
): string | undefined {
  const isWindows = platform === 'win32';
  const onPath = (variable(env, 'PATH') ?? '').split(isWindows ? ';' : ':').filter(Boolean);
  const dirs = /[\\/]/.test(name) ? [cwd] : onPath.map((dir) => dir.replace(/^"(.*)"$/, '$1'));
  const names = isWindows ? spellings(name, env) : [name];
  return dirs.flatMap((dir) => names.map((file) => resolve(cwd, dir, file))).find((path) => isProgram(path, platform));
}
