import type { ClientId } from '../../base/names.ts';
import type { Project } from '../project.ts';

/** A tool call in terms that hold for every client. Paths are absolute. */
export type ToolCall =
  | { kind: 'shell'; command: string; syntax: 'posix' | 'powershell'; cwd: string }
  /** `written` and `deleted` are files; `text` is what the call adds to them, in place of `replaced` if given. */
  | { kind: 'edit'; written: string[]; deleted: string[]; text: string; replaced?: string }
  | { kind: 'read'; paths: string[] }
  | { kind: 'search'; paths: string[] }
  | { kind: 'other'; name: string };

export type Happening =
  | { kind: 'start'; source: 'startup' | 'resume' | 'compact' }
  | { kind: 'prompt'; prompt: string }
  | { kind: 'before-tool'; tool: ToolCall }
  /** `output` has the client's own shape. */
  | { kind: 'after-tool'; tool: ToolCall; output: unknown; failed: boolean }
  /** `continued`: a hook has already kept this turn going. `waiting`: the turn resumes when a subagent ends. */
  | { kind: 'stop'; continued: boolean; waiting?: boolean; lastMessage: string }
  | { kind: 'subagent-start' }
  | { kind: 'subagent-stop' };

export type EventKind = Happening['kind'];

export type HookEvent<Kind extends EventKind = EventKind> = Extract<Happening, { kind: Kind }> & {
  client: ClientId;
  /** The conversation's id, as the client gave it. */
  session: string;
  cwd: string;
  subagent?: { id: string; type: string };
};

export interface Reply {
  /** Text for the model. */
  context?: string;
  /** Text for the user. */
  notice?: string;
  /** Before a tool: refuses the call, and tells the model why. */
  deny?: string;
  /** Before a tool: leaves the call to the user's permission prompt. A client that cannot ask refuses it. */
  ask?: string;
  /** On a stop: keeps the agent working, with this instruction. */
  keepGoing?: string;
  /** On a stop: lets the agent stop, without asking the later handlers. */
  letStop?: boolean;
  /** After a tool: what the model sees in place of the output, in the same shape. */
  output?: unknown;
}

/** One feature's answer to one kind of event. All handlers of an event run in one process, in order. */
export type Handler = {
  [Kind in EventKind]: {
    on: Kind;
    /** Named to the user if the handler fails. */
    name: string;
    enabled(project: Project): boolean;
    /** Costly modules are imported in here, behind a cheap test, so that most events never load them. */
    run(event: HookEvent<Kind>, project: Project): Reply | undefined | Promise<Reply | undefined>;
  };
}[EventKind];

/** How one client words events and replies. */
export interface Dialect {
  /** Undefined for an event that no handler takes. */
  parse(input: Record<string, unknown>): HookEvent | undefined;
  /** For a client with no event for it: whether a compaction came before this event. */
  wasCompacted?(event: HookEvent, input: Record<string, unknown>, root: string): boolean;
  /** The JSON for standard output, or undefined to say nothing. */
  format(reply: Reply, event: HookEvent, input: Record<string, unknown>): object | undefined;
}
