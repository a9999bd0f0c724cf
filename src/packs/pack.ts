import type { PackId } from '../base/names.ts';
import type { Config } from '../config/schema.ts';
import type { Detection } from '../detect/detection.ts';
import type { ProjectView, Wanted } from '../plan/wanted.ts';
import type { Preset } from '../presets/preset.ts';
import type { EventKind } from '../runtime/hooks/event.ts';

/** All that decides what an install wants. */
export interface Setup {
  config: Config;
  detection: Detection;
  /** The presets of the detected stacks, each once. */
  presets: Preset[];
  view: ProjectView;
  /** Renders `templates/<path>.hbs` with the common variables and these. */
  render(path: string, variables?: object): string;
}

/** A subagent, rendered for each client. Its prompt is `templates/.claude/agents/<name>.md.hbs`. */
export interface Agent {
  name: string;
  description: string;
  /** `read` has no shell and cannot edit; `shell` may run commands but has no edit tools; `write` has both. */
  access: 'read' | 'shell' | 'write';
  web?: boolean;
  /** Runs on the client's small model or at low effort. */
  cheap?: boolean;
  maxTurns?: number;
}

/** A line for the summary of a run that writes the file at `path`. */
export interface Advice {
  path: string;
  text: string;
}

/** What a pack adds, in terms that hold for every client. */
export interface Contribution {
  files?: Wanted[];
  /** Names of skills. Each is `templates/.agents/skills/<name>/SKILL.md.hbs`, frontmatter included. */
  skills?: string[];
  agents?: Agent[];
  /** Events that the pack's hook handlers take. */
  events?: EventKind[];
  /** Lines for the working agreement, which every conversation loads. */
  rules?: string[];
  /** Leading words of commands that an agent must ask the user about. */
  askCommands?: string[];
  /** Patterns for `.agent-harness/.gitignore`. */
  ignored?: string[];
  /** Lines for the summary of every run. */
  notices?: string[];
  tips?: Advice[];
}

export interface Pack {
  id: PackId;
  /** What it holds, in a few words, for the wizard. */
  summary: string;
  contribute(setup: Setup): Contribution;
}
