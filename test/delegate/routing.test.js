import { appendFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { parseConfig } from '../../src/config/read.ts';
import { allRoutings, routingFor } from '../../src/runtime/delegate/routes.ts';
import { runningDelegates } from '../../src/runtime/delegate/running.ts';
import { configure, folder } from '../support/project.js';
import { isAlive, PATIENTLY, stage } from './stage.js';

const OK = { answer: 'ok' };
const LIMITED = { error: 'exceeded retry limit, last status: 429 Too Many Requests' };

describe('choosing routes', () => {
  const routes = (choice, routing = {}, files = {}) =>
    routingFor({ root: folder(files), config: parseConfig({ routing }) }, choice).routes;
  const team = { categories: { quick: { routes: [{ client: 'gemini', model: 'flash' }] }, docs: {} } };
  const personal = {
    '.agent-harness/local/routing.json': { categories: { quick: { routes: [{ client: 'claude' }] } } },
  };

  test('the call beats the override, which beats the category, which beats the default', () => {
    const category = 'quick';
    expect(routes({ category, client: 'codex', model: 'm' }, team, personal)).toEqual([
      { client: 'codex', model: 'm' },
    ]);
    expect(routes({ category }, team, personal)).toEqual([{ client: 'claude' }]);
    expect(routes({ category }, team)).toEqual([{ client: 'gemini', model: 'flash' }]);
    expect(routes({ category: 'docs' }, { ...team, default: [{ client: 'opencode' }] })).toEqual([
      { client: 'opencode' },
    ]);
  });

  test("a named client takes the category's model for it", () => {
    expect(routes({ category: 'quick', client: 'claude' })).toEqual([{ client: 'claude', model: 'haiku' }]);
  });

  test('no default names a dated model', () => {
    const all = allRoutings({ root: folder(), config: parseConfig() });
    expect(all.map(({ category }) => category)).toEqual(['planning', 'execution', 'research', 'review', 'quick']);
    expect(JSON.stringify(all)).not.toMatch(/\d/);
  });

  test('a wrong override is refused by file and key', () => {
    const files = { '.agent-harness/local/routing.json': { categories: { quick: { routes: [{ client: 'x' }] } } } };
    expect(() => routes({}, {}, files)).toThrow(/routing\.json.*quick\.routes\.0\.client/);
  });
});

describe('falling back', () => {
  test.each([
    ['is missing', {}, /not installed/],
    ['hits a rate limit', { codex: LIMITED }, /rate limit/],
    ['is logged out', { codex: { error: '401 Unauthorized' } }, /codex login/],
  ])('the next route runs when a client %s, and the cause is named', (_, first, cause) => {
    const { json, calls } = stage({ ...first, claude: OK, gemini: OK });
    const result = json(['delegate']);
    expect(result).toMatchObject({ code: 0, client: 'claude', stderr: expect.stringMatching(cause) });
    expect(result.stderr).toContain('Falling back');
    expect(calls().map(({ client }) => client)).toEqual([...Object.keys(first), 'claude']);
    expect(calls().at(-1).args.join(' ')).toContain('--model sonnet');
  });

  test.each([
    ['--to names the client', ['--to', 'codex'], LIMITED],
    ['the failed run changed files', [], { ...LIMITED, write: { 'half.txt': 'x' } }],
    ['the task itself failed', [], { error: 'context window exceeded' }],
  ])('no other route runs when %s', (_, flags, codex) => {
    const { json, calls } = stage({ codex, claude: OK });
    expect(json(['delegate', ...flags])).toMatchObject({ code: 1, changedFiles: Object.keys(codex.write ?? {}) });
    expect(calls()).toHaveLength(1);
  });

  test('when every route fails, each was tried once and the real cause is reported', () => {
    const { json, calls } = stage({ codex: LIMITED });
    expect(json(['delegate'])).toMatchObject({ code: 1, client: 'codex', outcome: 'rate-limit' });
    expect(calls()).toHaveLength(1);
  });
});

describe('the concurrency limit', () => {
  test.each([
    ['for all', { concurrency: 2 }],
    ['of a category', { categories: { execution: { concurrency: 2 } } }],
  ])('%s holds eight delegates to two at once', async (_, routing) => {
    const { dir, start, events, calls, release } = stage({ codex: { ...OK, waitFor: 'go', ms: 100 } });
    configure(dir, { routing });
    const runs = Array.from({ length: 8 }, () => start(['delegate', '--read-only']));
    await expect.poll(() => runs.filter(({ output }) => output.includes('Waiting')), PATIENTLY).toHaveLength(6);
    await expect.poll(calls, PATIENTLY).toHaveLength(2);
    expect(runningDelegates(dir)).toBe(2);
    release('go');
    expect(await Promise.all(runs.map(({ exit }) => exit))).toEqual(Array(8).fill(0));
    let running = 0;
    const levels = events().map(({ event }) => {
      running += event === 'start' ? 1 : -1;
      return running;
    });
    expect(Math.max(...levels)).toBe(2);
    expect(runningDelegates(dir)).toBe(0);
  });

  test('a killed delegate frees its place, and its client does not run on', async () => {
    // On Windows a detached process leaves the job object that ends the others.
    const hang = process.platform === 'win32' || 'detached';
    const { dir, start, calls, json } = stage({ codex: { hang }, claude: OK });
    configure(dir, { routing: { concurrency: 1 } });
    const first = start(['delegate']);
    await expect.poll(calls, PATIENTLY).toHaveLength(1);
    first.child.kill('SIGKILL');
    await first.exit;
    expect(json(['delegate', '--to', 'claude']).code).toBe(0);
    await expect.poll(() => calls()[0].pids.map(isAlive), PATIENTLY).toEqual([false, false]);
    expect(json(['stats']).total.calls).toBe(2);
  });
});

describe('the ledger', () => {
  test('holds every call, for stats by category and day and for the trace of a run', () => {
    const { dir, run, json } = stage({ codex: LIMITED, claude: OK });
    expect(run(['stats'])).toMatchObject({ code: 0, stdout: expect.stringContaining('No calls') });
    const { id } = json(['delegate', '--category', 'quick'], 'A private brief');
    const ledger = join(dir, '.agent-harness/local/ledger');
    appendFileSync(join(ledger, readdirSync(ledger)[0]), '\n{}\n{"run":"edited","usage":null}\nnull\n{"run":"cut off');
    run(['delegate', '--to', 'claude']);

    const stats = json(['stats']);
    expect(stats.byCategory.quick).toMatchObject({ calls: 2, failed: 1, inputTokens: 100, costUsd: 0.25 });
    expect(Object.values(stats.byDay)).toMatchObject([{ calls: 3, outputTokens: 40, costUsd: 0.5 }]);
    expect(stats.byClient.codex.costUsd).toBeUndefined();
    expect(run(['stats']).stdout).toMatch(/^quick +2 +1 .*█/m);
    expect(json(['trace', id]).calls).toMatchObject([
      { category: 'quick', client: 'codex', effort: 'low', outcome: 'rate-limit' },
      { client: 'claude', model: 'haiku', outcome: 'done' },
    ]);
    expect(run(['trace', id]).stdout).toContain('Falling back');
    expect(json(['trace']).calls).toMatchObject([{ category: 'direct' }]);
    expect(run(['trace', '../x']).code).toBe(2);
  });

  test.each([{ calls: 1 }, { tokens: 120 }, { costUsd: 0.2 }])(
    'a daily cap of %o refuses the next call',
    (dailyCap) => {
      const { dir, run, calls } = stage({ claude: OK });
      configure(dir, { routing: { dailyCap } });
      expect(run(['delegate']).code).toBe(0);
      expect(run(['delegate'])).toMatchObject({ code: 2, stderr: expect.stringContaining('daily cap') });
      expect(calls()).toHaveLength(1);
    },
  );

  test('parallel calls cannot share the last one under the cap', async () => {
    const { dir, start } = stage({ codex: OK });
    configure(dir, { routing: { dailyCap: { calls: 1 } } });
    const codes = await Promise.all([1, 2, 3].map(() => start(['delegate']).exit));
    expect(codes.sort()).toEqual([0, 2, 2]);
  });
});
