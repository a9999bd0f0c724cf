import { errorCode, Refusal } from './refusal.ts';

export interface GitOptions {
  /** Not for a command that runs inside Codex's sandbox, where the child never sees the end of its input. */
  input?: string | Uint8Array;
  env?: NodeJS.ProcessEnv;
  timeoutMs?: number;
}

export interface GitResult {
  status: number | null;
  stdout: Buffer;
  stderr: string;
}

/** Runs git without its optional locks, so that a query writes nothing under .git, which Codex's sandbox forbids. */
export function runGit(cwd: string, args: readonly string[], { input, env, timeoutMs }: GitOptions = {}): GitResult {
  // Loaded here because most hook calls start no process, and the module costs a tenth of Node's start-up.
  const { spawnSync } = process.getBuiltinModule('node:child_process');
  const { status, stdout, stderr, error } = spawnSync('git', ['--no-optional-locks', ...args], {
    cwd,
    input,
    env: env && { ...process.env, ...env },
    timeout: timeoutMs,
    maxBuffer: 1024 ** 3,
    windowsHide: true,
  });
  // In Codex's sandbox `error` is EPERM although the child ran, so only a missing program counts.
  if (errorCode(error) === 'ENOENT') return { status: null, stdout: Buffer.alloc(0), stderr: 'git is not installed' };
  return { status, stdout, stderr: String(stderr) };
}

/** git's output less the final newline, or undefined where git fails. */
export function tryGit(cwd: string, args: readonly string[], options?: GitOptions): string | undefined {
  const { status, stdout } = runGit(cwd, args, options);
  return status === 0 ? withoutFinalNewline(stdout) : undefined;
}

/** git's output less the final newline. A failure is a refusal that quotes git. */
export function git(cwd: string, args: readonly string[], options?: GitOptions): string {
  const { status, stdout, stderr } = runGit(cwd, args, options);
  if (status !== 0) throw new Refusal(`git ${args[0]} failed: ${stderr.trim()}`);
  return withoutFinalNewline(stdout);
}

/** The items of output that git wrote under `-z`. */
export function nulSeparated(output: string | undefined): string[] {
  return output?.split('\0').filter(Boolean) ?? [];
}

function withoutFinalNewline(output: Buffer): string {
  return output.toString('utf8', 0, output.at(-1) === 10 ? output.length - 1 : output.length);
}
