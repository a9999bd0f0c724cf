import { parse } from 'smol-toml';
import { expect, test } from 'vitest';
import { configure, folder, installer, read } from '../support/project.js';
import { blocksIn, edit, run } from './runs.js';

const FILE = '.codex/config.toml';
const OWN = 'model = "mine"\n\n# My server\n[mcp_servers.mine]\ncommand = "mine"\n';

function project(text) {
  const dir = folder({ [FILE]: text });
  run(dir, ['--agents', 'codex']);
  return dir;
}

test("our settings are one block, between the user's keys and their tables", () => {
  const dir = project(OWN);
  run(dir, ['--with', 'routing']);
  const text = read(dir, FILE);
  expect(blocksIn(text)).toBe(1);
  expect(text).toMatch(/^model = "mine"\n\n# agent-harness:start\n.*# agent-harness:end\n\n# My server\n/s);
  expect(parse(text)).toMatchObject({ ...parse(OWN), default_permissions: 'harness' });
});

test("keys for a table that the user has go under the user's header", () => {
  const text = read(project('[features]\nmine = true\n'), FILE);
  expect(blocksIn(text)).toBe(2);
  expect(parse(text).features).toMatchObject({ mine: true, omit_skill_descriptions: false });
});

test.each([
  ['inside the block', (text) => text.replace('[features]\n', '$&mine = true\n')],
  ['in a table that we drop', (text) => text.replace('glob_scan_max_depth', 'mine = true\n$&')],
  ['right after the block', (text) => `${text}mine = true\n`],
])('a key that the user wrote %s stays in its table', (_, change) => {
  const dir = project('');
  edit(dir, FILE, change);
  const tableOf = (value, path = []) =>
    value.mine
      ? [path]
      : Object.entries(value).flatMap(([key, child]) =>
          typeof child === 'object' ? tableOf(child, [...path, key]) : [],
        );
  const where = () => tableOf(parse(read(dir, FILE)));
  const before = where();
  expect(before).toHaveLength(1);

  run(dir, ['--with', 'routing']);
  expect(where()).toEqual(before);
  configure(dir, { secrets: { codexSandbox: false } });
  // A key amid the lines that go is a conflict, which leaves it in place too.
  expect(installer(dir).code).toBeLessThan(2);
  expect(where()).toEqual(before);
  run(dir, ['remove']);
  expect(where()).toEqual(before);
});
