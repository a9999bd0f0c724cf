import { realpathSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, sep } from 'node:path';
import { attempt } from '../base/attempt.ts';
import { HARNESS_DIR, POLICY_FILE } from '../base/layout.ts';
import { EMPTY_POLICY, type Policy } from '../base/policy.ts';
import { Refusal } from '../base/refusal.ts';
import { type SecretFiles, secretFiles } from '../base/secret-files.ts';
import { readJson } from '../base/text-file.ts';
import { parseConfig, readConfig } from '../config/read.ts';
import type { Config } from '../config/schema.ts';
import { findRoot } from './root.ts';

/** One checkout with the harness installed. */
export interface Project {
  root: string;
  config: Config;
  policy: Policy;
}

/** The checkout that `cwd` is in or, from outside any, the one that holds the running script. */
export function rootFor(cwd: string): string {
  const root = findRoot(cwd) ?? findRoot(__dirname);
  if (!root) throw new Refusal(`No ${HARNESS_DIR} folder here or above. Run create-agent-harness in the project.`);
  return root;
}

export function openProject(root: string, config: Config = readConfig(root) ?? parseConfig()): Project {
  const stored = readJson(join(root, POLICY_FILE)) as Partial<Policy> | undefined;
  return { root, config, policy: { ...EMPTY_POLICY, ...stored } };
}

export function secretFilesOf({ config, policy }: Omit<Project, 'root'>): SecretFiles {
  return secretFiles([...policy.secretFiles, ...config.secrets.add], config.secrets.allow);
}

function pathWithin(root: string, absolute: string): string | undefined {
  const path = relative(root, absolute);
  return path === '..' || path.startsWith(`..${sep}`) || isAbsolute(path) ? undefined : path.replaceAll(sep, '/');
}

/**
 * An absolute path as git would name it in the project, or undefined where it lies outside. A root may have several
 * spellings: macOS links /tmp and /var and ignores letter case, and Windows has short names and substituted drives.
 */
export function projectPath(root: string, absolute: string): string | undefined {
  const real = realpathSync.native;
  return (
    pathWithin(root, absolute) ??
    attempt(() => pathWithin(real(root), join(real(dirname(absolute)), basename(absolute))))
  );
}
