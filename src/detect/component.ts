import type { Ecosystem } from '../presets/preset.ts';
import type { Check, CheckKind } from './detection.ts';

/** A package, solution or module: a part of the project with a manifest and commands of its own. */
export interface Component {
  ecosystem: Ecosystem;
  dir: string;
  manifest: string;
  name?: string;
  /** What an app is built on: each name in lower case, with the file that says so. Empty for a library. */
  dependencies?: Map<string, string>;
  devDependencies?: Map<string, string>;
  /** Others install it from a registry. */
  published?: boolean;
  /** It holds only tools or a workspace's settings, and no code of its own. */
  toolingOnly?: boolean;
  checks: Check[];
  /** From the project's root. */
  start?: string;
}

/** Checks that run in `dir` and apply to changes under `scope`. A kind whose command is missing is left out. */
export function checksIn(
  dir: string,
  commands: [CheckKind, string | false | undefined][],
  scope: string[] = [dir],
): Check[] {
  const paths = scope.includes('.') ? {} : { paths: scope.map((folder) => `${folder}/**`) };
  return commands.flatMap(([kind, run]) => (run ? [{ kind, dir, run, ...paths }] : []));
}

export function declaredIn(file: string, names: string[]): Map<string, string> {
  return new Map(names.map((name) => [name.toLowerCase(), file]));
}
