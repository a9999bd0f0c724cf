import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { handOff, shipped } from '../guard/events.js';
import { CLIENT_BIN, claude, codex, drive, gemini, newHome, opencode, run, withModels } from './drivers/index.js';
import { loopback } from './drivers/loopback.js';

// Each handoff opens after the conversation has begun, so only a second briefing can name it.
const TITLE = 'Fix the totals';
const projectFor = (client) => shipped({}, ['--agents', client.id]).root;

test.each(
  [
    [claude, [...claude.args, '--continue']],
    [codex, ['exec', '--json', 'resume', '--last', '-']],
    [gemini, [...gemini.args, '--resume', 'latest']],
    [opencode, [...opencode.args, '--continue']],
  ].map(([client, args]) => ({ client, args })),
)('$client.id is briefed again on resume', async ({ client, args }) => {
  const [cwd, home] = [projectFor(client), newHome()];
  await drive(client, { cwd, home, steps: ['the first answer'] });
  handOff(cwd, client.id);
  const resumed = await drive(client, { cwd, home, args });
  expect([resumed.saw('the first answer'), resumed.saw(TITLE)], resumed.output).toEqual([true, true]);
});

/** Passes requests on to a scripted model, and has it report a full context once. */
async function fillingContext(model) {
  let replies = 0;
  const proxy = await loopback(async (request, body, response) => {
    const answer = await fetch(model.url + request.url, { method: 'POST', body });
    const text = await answer.text();
    const isFull = model.requests.length === 3 && replies++ === 0;
    response.writeHead(answer.status, { 'content-type': answer.headers.get('content-type') ?? 'text/plain' });
    response.end(
      isFull
        ? text.replace(/("(?:input_tokens|prompt_tokens|total_tokens|promptTokenCount)"):\d+/g, '$1:990000')
        : text,
    );
  });
  onTestFinished(proxy.close);
  return proxy.url;
}

test.each([claude, codex, gemini, opencode])('$id is briefed again after a compaction', async (client) => {
  const [cwd, home] = [projectFor(client), newHome()];
  // Gemini CLI compacts only turns before the current one.
  if (client === gemini) await drive(gemini, { cwd, home, prompt: 'a long prompt '.repeat(3000) });
  const args = [...client.args, ...(client === gemini ? ['--resume', 'latest'] : [])];
  const steps = (body, index) => {
    if (index === 0) handOff(cwd, client.id);
    const asksForSummary = /summary|CONTEXT CHECKPOINT/.test(
      JSON.stringify((body.messages ?? body.input ?? []).at(-1)) ?? '',
    );
    return index < 6 && !(index === 3 && asksForSummary) ? client.shell(`echo step ${index}`) : 'a summary';
  };
  const model = {};
  const baseUrl = await fillingContext(model);
  await withModels({ cwd, home }, [[client, { steps, baseUrl }]], async (env, models) => {
    Object.assign(model, models[client.id]);
    const { output } = await run(join(CLIENT_BIN, client.id), args, { cwd, env, input: 'go' });
    const briefed = model.requests.map((body) => JSON.stringify(body).includes(TITLE));
    expect([briefed[2], briefed.at(-1)], `${briefed} ${output}`).toEqual([false, true]);
  });
});
