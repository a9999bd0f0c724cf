import { describe, expect, test } from 'vitest';
import { parseConfig } from '../../src/config/read.ts';
import { askedModes } from '../../src/runtime/workflows/asked-modes.ts';
import { compose } from '../../src/runtime/workflows/modes.ts';
import { NEAR_MISSES, STARTS } from './prompts.js';

async function started(prompt, { client = 'claude', ...settings } = {}) {
  return compose((await askedModes(prompt, client, parseConfig(settings))).start).join(' ');
}

describe.each(Object.entries(STARTS))('starts %s', (skills, prompts) => {
  test.each(prompts)('%j', async (prompt) => expect(await started(prompt)).toBe(skills));
});

describe.each(Object.entries(NEAR_MISSES))('starts nothing from %s', (_kind, prompts) => {
  test.each(prompts)('%j', async (prompt) => expect(await started(prompt)).toBe(''));
});

test('a byte order mark and CRLF change no answer', async () => {
  for (const prompt of [...Object.values(STARTS), ...Object.values(NEAR_MISSES)].flat()) {
    expect(await started(`\uFEFF${prompt.replaceAll('\n', '\r\n')}\r\n`), prompt).toBe(await started(prompt));
  }
});

test('team starts by its command alone', async () => {
  expect(await started('/team 3 port the importers')).toBe('team');
  expect(await started('team up and port the importers')).toBe('');
  expect(await started('/team/settings returns 404')).toBe('');
});

test('a command composes with keywords, and works with keywords switched off', async () => {
  expect(await started('/ralplan ulw the migration')).toBe('ultrawork ralplan');
  expect(await started('/ralplan ulw the migration', { hooks: { keywords: false } })).toBe('ralplan');
});

test('$name is a command in Codex, and a variable elsewhere', async () => {
  expect(await started('$ccg compare them', { client: 'codex' })).toBe('ccg');
  expect(await started('use $ccg to compare them', { client: 'codex' })).toBe('ccg');
  expect(await started('$ccg compare them')).toBe('');
});

test("a team's own keywords follow the same rules, and come after the built-in modes", async () => {
  const workflows = { keywords: { audit: ['SecCheck', 'c++ audit', '보안점검'] } };
  expect(await started('seccheck ulw the login code', { workflows })).toBe('ultrawork audit');
  expect(await started('run a C++ audit on the parser', { workflows })).toBe('audit');
  expect(await started('보안점검 해줘', { workflows })).toBe('audit');
  expect(await started("don't run seccheck", { workflows })).toBe('');
  expect(await started('보안점검이 뭐야?', { workflows })).toBe('');
});

test.each(['"', "' ", '` ', '<a>', '“', 'x', ' ', '\n', 'ralph ', 'please '])(
  'an order is found after 200 KB of %j',
  async (filler) => {
    const prompt = `see ${filler.repeat(200_000 / filler.length)}\nThat was the log.\nccg compare them`;
    expect(await started(prompt)).toContain('ccg');
  },
);
