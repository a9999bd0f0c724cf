import type { SecretFiles } from '../../base/secret-files.ts';
import type { Project } from '../project.ts';
import type { Failure } from './failure.ts';

export interface Usage {
  /** Cached ones included. */
  inputTokens: number;
  cachedTokens: number;
  /** Reasoning included. */
  outputTokens: number;
  /** Only where the client reports it. */
  costUsd?: number;
}

/** One call of a client, in terms that hold for all of them. */
export interface HeadlessRequest {
  project: Project;
  /** The project's root, or its counterpart in a worktree. */
  cwd: string;
  prompt: string;
  readOnly: boolean;
  model?: string;
  effort?: string;
  /** The JSON Schema of the answer, for a client that can enforce one. */
  schema?: object;
  secrets: SecretFiles;
  /** False where only the guard could keep the shell and search tools from a secret file, and it is not installed. */
  shellIsSafe: boolean;
  /** Writes a file that lasts as long as the call, and returns its path. */
  scratchFile(name: string, text: string): string;
}

export interface Launch {
  args: string[];
  input: string;
  /** Added to the environment. */
  env?: Record<string, string>;
}

/** What a client has said so far. */
export interface Transcript {
  answer: string;
  /** The client's own word that the turn ran to its end. */
  finished: boolean;
  error?: string;
  model?: string;
  usage?: Usage;
}

/** How to run one client without a terminal. */
export interface Headless {
  launch(request: HeadlessRequest): Launch;
  /** Adds one JSON object of its output to the transcript, and returns a line of progress where it shows some. */
  read(event: never, transcript: Transcript): string | undefined;
  /** For a client that retries for minutes: the failure that a line of standard error says it will retry. */
  retriedFailure?(line: string): string | undefined;
  /** A failure at start-up, before any request, that another start may well get past. */
  falseStart?: RegExp;
  /** Exit codes that name their cause. */
  exitCodes?: Record<number, Failure>;
  /** Variables by which the client marks the processes that it starts. */
  markers: string[];
  /** Variables that switch it from a subscription to metered billing. */
  apiKeys: string[];
  /** Where it keeps its state, which a sandbox around it must leave writable. */
  stateDirs: string[];
  loginCommand: string;
}

export const NO_USAGE: Usage = { inputTokens: 0, cachedTokens: 0, outputTokens: 0 };

export function addUsage(total: Usage, more: Usage): Usage {
  return {
    inputTokens: total.inputTokens + more.inputTokens,
    cachedTokens: total.cachedTokens + more.cachedTokens,
    outputTokens: total.outputTokens + more.outputTokens,
    costUsd: total.costUsd === undefined ? more.costUsd : total.costUsd + (more.costUsd ?? 0),
  };
}

/** A flag with its value, or nothing where there is none. */
export function flag(name: string, value: string | undefined): string[] {
  return value === undefined ? [] : [name, value];
}

/** A client's error message with its HTTP status, which is the surest sign of the cause. */
export function withStatus(message: string | undefined, status: number | null | undefined): string {
  return `${message ?? 'It reported an error.'}${status ? ` (HTTP ${status})` : ''}`;
}

/** A tool call as a line of progress: the tool, and what it was aimed at. */
export function toolStep(tool: string | undefined, input: Record<string, unknown> = {}): string {
  const target = input.command ?? input.file_path ?? input.filePath ?? input.pattern ?? input.query ?? '';
  return `${tool} ${target}`.trim();
}
