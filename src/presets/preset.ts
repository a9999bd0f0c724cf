import type { Policy } from '../base/policy.ts';

export type Ecosystem = 'node' | 'python' | 'dotnet' | 'ruby' | 'go' | 'rust' | 'jvm';

/** One sign of a stack. */
export type Signal =
  /** An app, as opposed to a library, depends on one of these. With `dev`, a development dependency counts too. */
  | { dependencies: string[]; dev?: boolean }
  /** A file whose path matches `file` and whose text matches `holds`. The path's match starts in the stack's folder. */
  | { file: RegExp; holds: RegExp };

/**
 * All that is particular to one stack. The profile is loaded into every conversation, so its fields hold short
 * phrases without a final full stop; the checklist loads only with a matching file, and holds the detail.
 */
export interface Preset extends Partial<Policy> {
  id: string;
  label: string;
  ecosystem: Ecosystem;
  /** Any one of them detects the stack. A preset without signals stands for the rest of its ecosystem. */
  signals?: Signal[];
  /** The project is writing, so that packages in its folders are samples and no stacks of its own. */
  nestedCodeIsSamples?: boolean;
  profile: {
    /** Work to keep with the leading agent, and work to hand off. */
    keep?: string;
    handOff?: string;
    /** What to look at once the app runs. It names no command: detection finds the project's own. */
    look?: string;
    risks: string[];
    blockers?: string[];
    /** What only a person does or approves. */
    manualGates?: string[];
  };
  /** `paths` are globs from the stack's folder. */
  checklist?: { paths: string[]; items: string[] };
  /** Whether projects of this stack usually have schema migrations. */
  migrations?: boolean;
}
