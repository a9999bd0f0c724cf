export interface Stack {
  /** A preset's id. */
  id: string;
  /** From the project's root, with forward slashes; `.` for the root. */
  dir: string;
  evidence: string;
  /** The project's own command that starts this app, from the root, where it has one. Never a verify command. */
  start?: string;
}

export type CheckKind = 'format' | 'lint' | 'typecheck' | 'build' | 'test';

/** A command that checks the project and ends by itself, changing no source file. */
export interface Check {
  kind: CheckKind;
  dir: string;
  run: string;
  /** Globs from the root that limit it to changes under them. Without any it applies to every change. */
  paths?: string[];
}

export interface Detection {
  name: string;
  /** The JavaScript package manager, where the project has JavaScript. */
  packageManager: string | null;
  stacks: Stack[];
  verify: Check[];
  /** Manifests that could not be read. The rest is still detected. */
  problems: { file: string; message: string }[];
}

/** A path as one word of a command, for POSIX shells and cmd.exe alike. */
export function shellPath(path: string): string {
  const word = path.startsWith('-') ? `./${path}` : path;
  // Double quotes, the only kind that cmd.exe knows, leave these live in a POSIX shell.
  if (/["$`\\!]/.test(word)) return `'${word.replaceAll("'", `'"'"'`)}'`;
  return /^[\p{L}\p{N}_@+./-]+$/u.test(word) ? word : `"${word}"`;
}

/** The command as typed at the project's root. */
export function commandLine({ dir, run }: Pick<Check, 'dir' | 'run'>): string {
  return dir === '.' ? run : `cd ${shellPath(dir)} && ${run}`;
}
