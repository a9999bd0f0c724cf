import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import type { ClientId } from '../../base/names.ts';
import { HEADLESS } from '../../clients/headless.ts';
import { delegateMarkers } from '../contract/agents.ts';
import { type ChildResult, runChild } from '../process/child.ts';
import { makeScratch, removeScratch } from '../process/scratch.ts';
import { failureIn, type Outcome } from './failure.ts';
import type { Headless, HeadlessRequest, Transcript } from './headless.ts';
import { closingObject, parseObject } from './json-lines.ts';

/** Failures in a row after which a client that would go on retrying is stopped. */
const MAX_FAILED_REQUESTS = 3;
const MAX_STARTS = 3;

export interface Reply extends Pick<Transcript, 'answer' | 'model' | 'usage'> {
  outcome: Outcome;
  /** The client's own words on a failure, not yet masked. */
  detail: string;
}

type Request = Omit<HeadlessRequest, 'scratchFile'>;

interface CallOptions {
  /** In milliseconds since the epoch. */
  deadline: number;
  onStep(line: string): void;
}

function childEnvironment(client: ClientId, cwd: string, added: object = {}): NodeJS.ProcessEnv {
  // OpenCode works in PWD, whatever the process's folder is.
  const env: NodeJS.ProcessEnv = { ...process.env, ...added, ...delegateMarkers(client), PWD: cwd };
  for (const marker of Object.values(HEADLESS).flatMap(({ markers }) => markers)) delete env[marker];
  return env;
}

/** An exit code of 0 is not enough: clients give it to runs that end without an answer. */
function judge(headless: Headless, child: ChildResult, transcript: Transcript): Pick<Reply, 'outcome' | 'detail'> {
  const { ending, status } = child;
  if (ending === 'timeout' || ending === 'interrupted') return { outcome: ending, detail: '' };
  if (ending === 'flooded') return { outcome: 'error', detail: 'It was stopped for printing without end.' };
  if (status === 0 && transcript.finished && !transcript.error && transcript.answer.trim()) {
    return { outcome: 'done', detail: '' };
  }
  const complaint = stripVTControlCharacters(child.stderr).replace(/^\s+at .*\n/gm, '');
  const detail = transcript.error ?? complaint.trim();
  if (status === 0 && !transcript.error) return { outcome: 'bad-answer', detail };
  const outcome = headless.exitCodes?.[status ?? 0] ?? failureIn(detail) ?? 'error';
  return { outcome, detail: detail || (status === null ? 'It was killed.' : `It exited with code ${status}.`) };
}

async function runClient(client: ClientId, request: Request, { deadline, onStep }: CallOptions): Promise<Reply> {
  const headless = HEADLESS[client];
  const transcript: Transcript = { answer: '', finished: false };
  const giveUp = new AbortController();
  let failedRequests = 0;

  function onLine(line: string, stream: 'stdout' | 'stderr'): void {
    if (stream === 'stderr') {
      const failure = headless.retriedFailure?.(line);
      if (failure && ++failedRequests >= MAX_FAILED_REQUESTS) giveUp.abort(failure);
      return;
    }
    const event = parseObject(line);
    if (!event) return;
    failedRequests = 0;
    const step = headless.read(event as never, transcript);
    if (step) onStep(step);
  }

  let scratch: string | undefined;
  function scratchFile(name: string, text: string): string {
    scratch ??= makeScratch();
    writeFileSync(join(scratch, name), text);
    return join(scratch, name);
  }

  try {
    const { cwd } = request;
    const { args, input, env: added } = headless.launch({ ...request, scratchFile });
    const env = childEnvironment(client, cwd, added);
    const { signal } = giveUp;
    const timeoutMs = deadline - Date.now();
    const child = await runChild({
      command: client,
      args,
      cwd,
      env,
      input,
      timeoutMs,
      signal,
      onLine,
      endsStrays: true,
    });
    // Gemini CLI's plain JSON form is one indented object, which a failure sends to standard error.
    const whole = !transcript.finished && (closingObject(child.stdout) ?? closingObject(child.stderr));
    if (whole && !transcript.error) headless.read(whole as never, transcript);
    const { answer, model, usage } = transcript;
    const ending =
      signal.aborted && child.ending === 'interrupted'
        ? { outcome: failureIn(signal.reason) ?? 'unreachable', detail: String(signal.reason) }
        : judge(headless, child, transcript);
    return { answer, model, usage, ...ending };
  } finally {
    if (scratch) removeScratch(scratch);
  }
}

/** Runs one client, and starts it again only where it failed before it had done anything. */
export async function callClient(
  client: ClientId,
  request: Request,
  { deadline, onStep }: CallOptions,
): Promise<Reply> {
  let steps = 0;
  function counted(line: string): void {
    steps++;
    onStep(line);
  }
  for (let start = 1; ; start++) {
    const reply = await runClient(client, request, { deadline, onStep: counted });
    const isFalseStart = steps === 0 && HEADLESS[client].falseStart?.test(reply.detail);
    if (!isFalseStart || start === MAX_STARTS) return reply;
  }
}
