import { dirname, resolve } from 'node:path';
import { tryGit } from '../base/git.ts';
import type { ClientId } from '../base/names.ts';
import type { Config } from '../config/schema.ts';
import type { ProjectView, Wanted } from '../plan/wanted.ts';
import type { Finding } from './finding.ts';
import type { Wire } from './wiring.ts';

/** What every check may look at. */
export interface Examination {
  config: Config;
  view: ProjectView;
  /** What a re-run would want. Empty where a broken file stops the planning. */
  wanted: Wanted[];
  env: NodeJS.ProcessEnv;
  /** The user's home folder, where clients keep trust and approvals. */
  home: string;
}

/** Text that a client sends with every conversation. */
export interface LoadedText {
  source: string;
  bytes: number;
}

/** What `doctor` knows about one client. */
export interface ClientDoctor {
  id: ClientId;
  /** The project's files in which the client looks for hooks and servers. */
  settingsFiles(exam: Examination): string[];
  /** Files that the client would drop, cut or ignore. */
  faults(exam: Examination): Finding[];
  /** Trust and approvals that the user has yet to give. */
  approvals(exam: Examination): Finding[];
  loadedText(exam: Examination): LoadedText[];
  /** What the client calls its shell tool. */
  shellTool: string;
  /** The hooks that a plugin of ours starts, for a client with no hook entries. */
  pluginWires?(root: string): Wire[];
}

/** Claude Code and Codex record trust for a repository's main checkout, also from a subfolder or a linked worktree. */
export function mainCheckout(root: string): { top: string; project: string } {
  const [gitDir, prefix = ''] = tryGit(root, ['rev-parse', '--git-common-dir', '--show-prefix'])?.split('\n') ?? [];
  const top = gitDir?.endsWith('.git') ? dirname(resolve(root, gitDir)) : undefined;
  return top ? { top, project: resolve(top, prefix) } : { top: root, project: root };
}
