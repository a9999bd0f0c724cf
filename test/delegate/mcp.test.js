import { createInterface } from 'node:readline';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { installed, read } from '../support/project.js';
import { isAlive, PATIENTLY, stage } from './stage.js';

let dir;
beforeAll(() => {
  dir = installed({}, ['--with', 'routing']);
});

async function connect(scripts) {
  const staged = stage(scripts, dir);
  const { child, exit } = staged.start(['mcp'], null);
  onTestFinished(() => child.kill());
  const messages = [];
  createInterface({ input: child.stdout }).on('line', (line) => messages.push(JSON.parse(line)));
  const send = (message) => child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  let lastId = 0;
  async function request(method, params) {
    const id = ++lastId;
    send({ id, method, params });
    await expect.poll(() => messages.some((message) => message.id === id), PATIENTLY).toBe(true);
    return messages.find((message) => message.id === id).result;
  }
  await request('initialize', {
    protocolVersion: '2025-06-18',
    capabilities: {},
    clientInfo: { name: 'test', version: '1' },
  });
  send({ method: 'notifications/initialized' });
  const call = (name, values) => request('tools/call', { name, arguments: values, _meta: { progressToken: 'p' } });
  return { ...staged, child, exit, messages, send, request, call };
}

test('offers delegate and review, and a call reports progress, fallback, answer and files', async () => {
  const { request, call, messages } = await connect({ claude: { answer: 'Made it.', write: { 'a.txt': 'a' } } });
  expect((await request('tools/list')).tools.map(({ name }) => name)).toEqual(['delegate', 'review']);
  const { content, isError } = await call('delegate', { brief: 'Make it.', category: 'quick' });
  expect(isError).toBe(false);
  expect(content[0].text).toMatch(/Codex is not installed.*Made it\..*a\.txt/s);
  expect(read(dir, 'a.txt')).toBe('a');
  expect(messages.some(({ method }) => method === 'notifications/progress')).toBe(true);
  expect(await call('review', {})).toMatchObject({
    isError: true,
    content: [{ text: expect.stringContaining('No review') }],
  });
});

test('an unknown argument is refused, so a misspelt read_only cannot run with write access', async () => {
  const { call, calls } = await connect({ codex: { answer: 'ok' } });
  expect((await call('delegate', { brief: 'Look.', readOnly: true })).isError).toBe(true);
  expect(calls()).toEqual([]);
  await call('delegate', { brief: 'Look.', read_only: true });
  expect(calls()[0].args.join(' ')).toContain(':read-only');
});

test.each([
  ['cancels the call', ({ send }) => send({ method: 'notifications/cancelled', params: { requestId: 'call' } })],
  ['goes away', ({ child }) => child.stdin.end()],
])('the delegate is stopped when the client %s', async (_, stop) => {
  const server = await connect({ codex: { hang: true } });
  server.send({ id: 'call', method: 'tools/call', params: { name: 'delegate', arguments: { brief: 'Wait.' } } });
  await expect.poll(server.calls, PATIENTLY).toHaveLength(1);
  stop(server);
  await expect.poll(() => server.calls()[0].pids.map(isAlive), PATIENTLY).toEqual([false, false]);
});

test('without the routing pack, mcp says how to get it', () => {
  expect(stage({}).run(['mcp'])).toMatchObject({ code: 2, stderr: expect.stringContaining('--with routing') });
});
