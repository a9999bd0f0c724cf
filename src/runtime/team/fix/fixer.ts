/** One file in the hands of one fixer. */
export interface Job {
  root: string;
  /** Absolute. */
  file: string;
  /** The nearest folder that configures the fixer, and the folders from the file's up to the project's root. */
  home: string;
  folders: string[];
  /** The file's text before this fixer. */
  text: string;
  /** Runs the fixer, in `home` unless `cwd` is given. Throws where it does not end by itself. */
  run(args: string[], options?: { cwd?: string; input?: string }): Promise<Run>;
}

export interface Run {
  status: number | null;
  stdout: string;
  stderr: string;
}

export interface Fixer {
  name: string;
  files: RegExp;
  program: string;
  /** Folders that may hold the program, from each of the file's folders. */
  binaries: string[];
  /** Whether the program may also come from the PATH, as a language's toolchain does. */
  onPath: boolean;
  isConfiguredIn(dir: string): boolean;
  /** Fixes the file in place and returns the errors left, one a line. Throws where the tool itself fails. */
  fix(job: Job): Promise<string[]>;
}

export function linesOf(output: string): string[] {
  return output
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);
}

export function toolFailure({ status, stdout, stderr }: Run): Error {
  return new Error(
    `it exited ${status}: ${linesOf(stderr || stdout)
      .slice(0, 4)
      .join(' ')
      .slice(0, 400)}`,
  );
}
