import { describe, expect, test } from 'vitest';
import { git, read, write } from '../support/project.js';
import { HANDOFF, isAlive, PATIENTLY, SECRET, stage } from './stage.js';

const TO_CODEX = ['delegate', '--to', 'codex'];
const isWindows = process.platform === 'win32';

describe('a delegate that succeeds', () => {
  test.each(['claude', 'codex', 'gemini', 'opencode'])('%s returns its answer, changed files and usage', (client) => {
    const { json } = stage({ [client]: { answer: 'Added it.', write: { 'src/b.txt': 'b' } } });
    expect(json(['delegate', '--to', client])).toMatchObject({
      code: 0,
      ok: true,
      client,
      answer: 'Added it.',
      changedFiles: ['src/b.txt'],
      usage: { inputTokens: 100, outputTokens: 20 },
    });
  });

  const tokens = { input: 420, prompt: 700, cached: 280, candidates: 105, thoughts: 35, total: 840 };
  const usage = { input_tokens: 420, cache_read_input_tokens: 280, output_tokens: 140 };
  test.each([
    ['claude', { type: 'result', subtype: 'success', result: 'Yes.', usage, modelUsage: { m1: {} } }],
    ['gemini', { response: 'Yes.', stats: { models: { m1: { tokens } } } }],
  ])('%s is understood when it prints one indented object', (client, result) => {
    const { json } = stage({ [client]: { stdout: `Loaded.\n${JSON.stringify(result, null, 2)}` } });
    expect(json(['delegate', '--to', client])).toMatchObject({
      code: 0,
      answer: 'Yes.',
      model: 'm1',
      usage: { inputTokens: 700, cachedTokens: 280, outputTokens: 140 },
    });
  });

  test.skipIf(isWindows)('leaves nothing running in the background', () => {
    const { run, calls } = stage({ codex: { answer: 'ok', background: true } });
    expect(run(TO_CODEX).code).toBe(0);
    expect(calls()[0].pids.map(isAlive)).toEqual([false, false]);
  });

  test('gives its answer although the handoff has gone meanwhile', () => {
    const files = { 'src/b.txt': 'b', 'CLAUDE_CODE_HANDOFF.md': '# Log\n' };
    const { run, json } = stage({ codex: { answer: 'Added it.', write: files } });
    run(HANDOFF);
    expect(json(TO_CODEX)).toMatchObject({
      code: 0,
      answer: 'Added it.',
      stderr: expect.stringContaining('no longer'),
    });
  });

  test('gets no secret that was pasted into the handoff', () => {
    const { dir, run, calls } = stage({ codex: { answer: 'ok' } });
    run(HANDOFF);
    write(dir, { 'CLAUDE_CODE_HANDOFF.md': read(dir, 'CLAUDE_CODE_HANDOFF.md').replace('expired ones', SECRET) });
    run(TO_CODEX);
    expect(calls()[0].input).toContain('It rejects [agent-harness:masked');
  });

  test('names what changed during a read-only run, without making it an implementer', () => {
    const { dir, run, json } = stage({ gemini: { answer: 'ok', write: { 'src/b.txt': 'b' } } });
    run(HANDOFF);
    expect(json(['delegate', '--to', 'gemini', '--read-only']).changedMeanwhile).toEqual(['src/b.txt']);
    expect(read(dir, 'CLAUDE_CODE_HANDOFF.md')).not.toMatch(/implement.*gemini/i);
  });

  test('in Codex, is denied an untracked key by name where a tracked one must stay readable', () => {
    const { dir, run, calls } = stage({ codex: { answer: 'ok' } });
    write(dir, { 'test.key': 'fixture', 'live.key': 'private' });
    git(dir, 'add', '-f', 'test.key');
    run(TO_CODEX);
    expect(
      calls()[0]
        .args.join(' ')
        .match(/[^"]*\.key(?="="deny")/g),
    ).toEqual(['live.key']);
  });

  test('called by Codex with the network open, says which permissions it may still need', () => {
    const { run } = stage({ claude: { answer: 'ok' } });
    expect(run(['delegate'], 'Do it.', { CODEX_THREAD_ID: '1' })).toMatchObject({
      code: 0,
      stderr: expect.stringMatching(/with_additional_permissions.*~\/\.claude/),
    });
  });

  test('gets a 200 KB brief whole, as text and on standard input', () => {
    const { run, calls, exists } = stage({ codex: { answer: 'ok' } });
    const brief = '/init "double" \'single\' $(touch made) `touch made` @src/a.txt %PATH% 한국어\n'.repeat(2600);
    expect(run(TO_CODEX, brief).code).toBe(0);
    expect(calls()[0].input.endsWith(brief)).toBe(true);
    expect(calls()[0].input).not.toMatch(/^\//);
    expect(calls()[0].args.join(' ')).not.toContain('touch');
    expect(exists('made')).toBe(false);
  });

  test('lists what it edited, deleted and committed, but not what was dirty before', () => {
    const script = { answer: 'ok', write: { 'src/a.txt': null, 'again.txt': 'two' }, git: [['commit', '-qam', 'x']] };
    const { dir, json } = stage({ codex: script });
    write(dir, { 'before.txt': '1', 'again.txt': '1' });
    expect(json(TO_CODEX).changedFiles.sort()).toEqual(['again.txt', 'src/a.txt']);
  });

  test('gets the open handoff, and becomes one of its implementers by writing', () => {
    const { dir, run, calls } = stage({ gemini: { answer: 'ok', write: { 'src/b.txt': 'b' } } });
    run(HANDOFF);
    expect(run(['delegate', '--to', 'gemini']).code).toBe(0);
    expect(calls()[0].input).toContain('It rejects expired ones');
    expect(read(dir, 'CLAUDE_CODE_HANDOFF.md')).toMatch(/implement.*gemini/i);
  });

  test("has its edits outside the handoff's scope named", () => {
    const files = { 'src/b.txt': 'b', 'stray.txt': 'x', '.agent-harness/notes/PROGRESS.md': 'note' };
    const { run, json } = stage({ codex: { answer: 'ok', write: files } });
    run(HANDOFF);
    expect(json(TO_CODEX).outsideScope).toEqual(['stray.txt']);
  });

  test("is marked as a delegate of its own client, without its caller's markers", () => {
    const { run, calls } = stage({ codex: { answer: 'ok' } });
    run(TO_CODEX, 'Do it.', { CLAUDECODE: '1' });
    expect(calls()[0].env).toMatchObject({ AGENT_HARNESS_AGENT: 'codex', AGENT_HARNESS_DELEGATE: '1' });
    expect(calls()[0].env).not.toHaveProperty('CLAUDECODE');
  });

  test('shows its steps as progress, with secret values masked there, in the answer and in the trace', () => {
    const { run } = stage({ codex: { answer: `It is ${SECRET}`, command: `echo ${SECRET}` } });
    const { stdout, stderr } = run(TO_CODEX);
    expect(stderr).toContain('run echo');
    expect(stdout).toContain('It is');
    expect(stdout + stderr + run(['trace']).output).not.toContain(SECRET);
  });

  test('gets one notice of metered billing, which never shows the key', () => {
    const { run } = stage({ codex: { answer: 'ok' } });
    const { output } = run(TO_CODEX, 'Do it.', { OPENAI_API_KEY: 'sk-first', CODEX_API_KEY: 'sk-second' });
    expect(output.match(/metered/g)).toHaveLength(1);
    expect(output).not.toContain('sk-');
    expect(run(TO_CODEX, 'Do it.', { ANTHROPIC_API_KEY: 'sk-other' }).output).not.toContain('metered');
  });
});

describe('a delegate that fails', () => {
  test.each([
    ['prints nothing and exits 0', {}, 'bad-answer'],
    ['answers with blanks', { answer: ' \n' }, 'bad-answer'],
    ['reports an error but exits 0', { error: 'model not found', exit: 0 }, 'error'],
    ['answers but exits 1', { answer: 'All done!', exit: 1 }, 'error'],
    ['is refused its login', { error: 'unexpected status 401 Unauthorized' }, 'login'],
    ['dies after a retry notice', { stdout: '{"type":"error","message":"429"}', exit: 1 }, 'rate-limit'],
    ['cannot connect', { error: 'error sending request for url (http://127.0.0.1:429/v1)' }, 'unreachable'],
  ])('is a failure when it %s', (_, script, outcome) => {
    expect(stage({ codex: script }).json(TO_CODEX)).toMatchObject({ code: 1, ok: false, outcome });
  });

  test("is started again where Codex's sandbox trips at start-up, but not for ever", () => {
    const trips = { exit: 1, stderr: 'Error: failed to enumerate unreadable glob paths under /p: /p/.aws' };
    expect(stage({ codex: [{ ...trips, once: true }, { answer: 'ok' }] }).run(TO_CODEX).code).toBe(0);
    const { run, calls } = stage({ codex: trips });
    expect(run(TO_CODEX).code).toBe(1);
    expect(calls()).toHaveLength(3);
  });

  test('is stopped at the deadline with its children', () => {
    const { json, calls } = stage({ codex: { hang: 'detached' }, claude: { answer: 'ok' } });
    expect(json(['delegate', '--timeout', '4'])).toMatchObject({ code: 1, outcome: 'timeout' });
    expect(calls()).toHaveLength(1);
    expect(calls()[0].pids.map(isAlive)).toEqual([false, false]);
  });

  test.skipIf(isWindows)('is stopped with its children on Ctrl-C, and no other route starts', async () => {
    const { start, calls, json } = stage({ codex: { hang: 'detached' }, claude: { answer: 'ok' } });
    const { child, exit } = start(['delegate']);
    await expect.poll(calls, PATIENTLY).toHaveLength(1);
    child.kill('SIGINT');
    expect(await exit).toBe(1);
    expect(calls()[0].pids.map(isAlive)).toEqual([false, false]);
    expect(json(['trace']).calls).toMatchObject([{ outcome: 'interrupted' }]);
  });

  test('is stopped when it keeps retrying a rate limit', () => {
    const stderr = [1, 2, 3].map((n) => `Attempt ${n} failed with status 429. Retrying with backoff...`).join('\n');
    const { json, calls } = stage({ gemini: { stderr, hang: true } });
    expect(json(['delegate', '--to', 'gemini'])).toMatchObject({ code: 1, outcome: 'rate-limit' });
    expect(calls()[0].pids.map(isAlive)).toEqual([false, false]);
  });

  test("names Gemini's distrust of the folder and the user's fix, and grants no trust", () => {
    const { run, calls } = stage({ gemini: { exit: 55 } });
    const { code, stderr } = run(['delegate', '--to', 'gemini']);
    expect(code).toBe(1);
    expect(stderr).toMatch(/does not trust this folder.*start "gemini" here/);
    expect([...calls()[0].args, ...Object.keys(calls()[0].env)].join(' ')).not.toMatch(/trust/i);
  });
});

describe('a call that is refused', () => {
  test.each([
    ['an empty brief', TO_CODEX, ' \n', {}, /standard input/],
    ['a brief in the arguments', [...TO_CODEX, 'fix it'], 'x', {}, /fix it/],
    ['a UTF-16 brief', TO_CODEX, Buffer.from('Do it.', 'utf16le'), {}, /UTF-8/],
    ['a huge brief', TO_CODEX, 'x'.repeat(3e6), {}, /2 MiB/],
    ['an unknown client', ['delegate', '--to', 'cursor'], 'x', {}, /claude, codex/],
    ['an unknown category', ['delegate', '--category', 'constructor'], 'x', {}, /planning, execution/],
    ['a timeout that is no number', [...TO_CODEX, '--timeout', '5m'], 'x', {}, /--timeout/],
    ['an effort that would be config', [...TO_CODEX, '--effort', 'low" x="y'], 'x', {}, /effort/],
    ['a call from a delegate', TO_CODEX, 'x', { AGENT_HARNESS_DELEGATE: '1' }, /cannot delegate further/],
    ['a review from a delegate', ['review'], '', { AGENT_HARNESS_DELEGATE: '1' }, /cannot delegate further/],
    [
      "a call from Codex's sandbox",
      ['delegate', '--to', 'claude'],
      'x',
      { CODEX_SANDBOX_NETWORK_DISABLED: '1' },
      /with_additional_permissions.*network.*~\/\.claude/,
    ],
  ])('%s starts no client', (_, args, input, env, message) => {
    const { dir, run, calls } = stage({ codex: { answer: 'ok' }, claude: { answer: 'ok' } });
    expect(run(args, input, env)).toMatchObject({ code: 2, stderr: expect.stringMatching(message) });
    expect(calls()).toEqual([]);
    expect(git(dir, 'status', '--porcelain')).toBe('');
  });
});
