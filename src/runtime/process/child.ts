import { closeSync, fstatSync, openSync, readSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { launchOf } from './launch.ts';
import { endTree, leftProcesses, tieToThisProcess } from './process-tree.ts';
import { findProgram } from './program.ts';
import { makeScratch, removeScratch } from './scratch.ts';

const MIB = 1024 * 1024;
const KEEP_BYTES = 32 * MIB;
const FLOOD_BYTES = 1024 * MIB;
const POLL_MS = 100;
const INTERRUPTS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

export interface ChildOptions {
  /** A program's name or path or, with `shell`, a line for the platform's shell. */
  command: string;
  args?: readonly string[];
  shell?: boolean;
  cwd: string;
  /** The whole environment. Default: this process's. */
  env?: NodeJS.ProcessEnv;
  /** Standard input, which is otherwise empty. */
  input?: string;
  timeoutMs: number;
  signal?: AbortSignal;
  /** Also ends what the child leaves running when it exits by itself. */
  endsStrays?: boolean;
  /** Sends standard error to `stdout`, in the order written. */
  mergeOutput?: boolean;
  /** How much of the end of each stream is returned. Default: 32 MiB. */
  keepBytes?: number;
  /** Called for each line of output while the child runs. */
  onLine?(line: string, stream: 'stdout' | 'stderr'): void;
}

export interface ChildResult {
  /** `flooded` is a child that was stopped for writing more than 1 GiB. */
  ending: 'exited' | 'timeout' | 'interrupted' | 'flooded' | 'not-started';
  /** Null unless the child exited by itself with a code. */
  status: number | null;
  stdout: string;
  stderr: string;
  ms: number;
}

type Streams = [input: number, output: number, error: number];
type Outcome = Pick<ChildResult, 'ending' | 'status'> & { fault?: string };

function tail(descriptor: number, keepBytes: number): string {
  const { size } = fstatSync(descriptor);
  const bytes = Buffer.alloc(Math.min(size, keepBytes));
  readSync(descriptor, bytes, 0, bytes.length, size - bytes.length);
  return bytes.toString();
}

/** Returns a function that hands on the lines written since its last call and, at the end, an unfinished one. */
function follow(descriptor: number, onLine: (line: string) => void): (isLast: boolean) => void {
  const decoder = new TextDecoder();
  const chunk = Buffer.alloc(MIB);
  let position = 0;
  let unfinished = '';
  return (isLast) => {
    for (const { size } = fstatSync(descriptor); position < size; ) {
      const length = readSync(descriptor, chunk, 0, chunk.length, position);
      if (length === 0) break;
      position += length;
      const [first, ...others] = decoder.decode(chunk.subarray(0, length), { stream: true }).split('\n');
      const lines = [unfinished.slice(0, KEEP_BYTES) + first, ...others];
      unfinished = lines.pop() as string;
      for (const line of lines) onLine(line.replace(/\r$/, ''));
      if (!isLast) break;
    }
    if (isLast && unfinished) onLine(unfinished);
  };
}

async function supervise(options: ChildOptions, stdio: Streams): Promise<Outcome> {
  const { command, args = [], shell, cwd, env = process.env, signal, onLine } = options;
  if (signal?.aborted) return { ending: 'interrupted', status: null };
  const program = shell ? command : findProgram(command, env, process.platform, cwd);
  if (!program) return { ending: 'not-started', status: null, fault: `${command} was not found` };
  const { file, args: argv, ...quoting } = shell ? { file: command, args: [], shell } : launchOf(program, args, env);
  const { spawn } = process.getBuiltinModule('node:child_process');
  const detached = process.platform !== 'win32';
  const child = spawn(file, argv, { ...quoting, cwd, env, stdio, detached, windowsHide: true });

  const untie = tieToThisProcess(child.pid);
  const streams = options.mergeOutput ? (['stdout'] as const) : (['stdout', 'stderr'] as const);
  const followers = onLine
    ? streams.map((name, at) => follow(stdio[at + 1] as number, (line) => onLine(line, name)))
    : [];

  const stop = new AbortController();
  const interrupt = (): void => stop.abort('interrupted');
  // setTimeout takes a longer delay for none at all.
  const deadline = setTimeout(() => stop.abort('timeout'), Math.min(options.timeoutMs, 2 ** 31 - 1));
  const poll = setInterval(() => {
    for (const catchUp of followers) catchUp(false);
    if (stdio.some((descriptor) => fstatSync(descriptor).size > FLOOD_BYTES)) stop.abort('flooded');
  }, POLL_MS);
  process.setMaxListeners(0);
  for (const name of INTERRUPTS) process.on(name, interrupt);
  signal?.addEventListener('abort', interrupt);

  const outcome = await new Promise<Outcome>((settle) => {
    child.on('error', ({ message }) => settle({ ending: 'not-started', status: null, fault: message }));
    child.on('exit', (status) => settle({ ending: 'exited', status }));
    stop.signal.addEventListener('abort', () => settle({ ending: stop.signal.reason, status: null }));
  });
  if (child.pid && (stop.signal.aborted || (options.endsStrays && leftProcesses(child.pid)))) await endTree(child.pid);

  untie();
  clearTimeout(deadline);
  clearInterval(poll);
  for (const name of INTERRUPTS) process.off(name, interrupt);
  signal?.removeEventListener('abort', interrupt);
  if (outcome.ending === 'exited') for (const catchUp of followers) catchUp(true);
  return outcome;
}

/**
 * Runs a child to its end or its deadline. A timeout, an abort or Ctrl-C ends its whole process tree.
 * Its streams are files: in Codex's sandbox, what a Node child writes to a pipe that Node made arrives empty.
 */
export async function runChild(options: ChildOptions): Promise<ChildResult> {
  const { input = '', mergeOutput, keepBytes = KEEP_BYTES } = options;
  const startedAt = Date.now();
  const scratch = makeScratch();
  writeFileSync(join(scratch, 'in'), input);
  const output = openSync(join(scratch, 'out'), 'w+');
  const error = mergeOutput ? output : openSync(join(scratch, 'err'), 'w+');
  const stdio: Streams = [openSync(join(scratch, 'in'), 'r'), output, error];
  // Open files outlive their names, so that unmasked output is gone even if this process is killed.
  if (process.platform !== 'win32') removeScratch(scratch);
  try {
    const { fault, ...outcome } = await supervise(options, stdio);
    const stderr = fault ?? (mergeOutput ? '' : tail(error, keepBytes));
    return { ...outcome, stdout: tail(output, keepBytes), stderr, ms: Date.now() - startedAt };
  } finally {
    for (const descriptor of new Set(stdio)) closeSync(descriptor);
    removeScratch(scratch);
  }
}
