import { describe, expect, test } from 'vitest';
import { folder, read, tree, write } from '../support/project.js';
import { LOG, run, SETTINGS, script, start } from './runs.js';

const FILES = { 'AGENTS.md': '# Mine', [SETTINGS]: '{ "model": "opus" }\n' };

/** A script under which the nth replacement of a file runs `fault` instead. */
const faultAt = (nth, fault) =>
  script(`
    const fs = require('node:fs');
    const { renameSync } = fs;
    let count = 0;
    fs.renameSync = (...args) => { if (++count === ${nth}) { ${fault} } return renameSync(...args); };
  `);
const FULL_DISK = "throw Object.assign(new Error('ENOSPC: no space left on device'), { code: 'ENOSPC' });";
const KILL = "process.kill(process.pid, 'SIGKILL');";

const reference = folder(FILES);
const untouched = tree(reference);
const writes = run(reference).changes.length;

describe.each([1, Math.floor(writes / 2), writes])('at write %i', (nth) => {
  test('a failure rolls everything back', async () => {
    const dir = folder(FILES);
    const { code, output } = await start(dir, [], { preload: faultAt(nth, FULL_DISK) }).ended;
    expect(code).toBe(2);
    expect(output).toMatch(/Could not write \S+ \(ENOSPC/);
    expect(tree(dir)).toEqual(untouched);
  });

  test('a killed install is completed by the next run', async () => {
    const dir = folder(FILES);
    await start(dir, [], { preload: faultAt(nth, KILL) }).ended;
    expect(tree(dir)).not.toEqual(tree(reference));
    run(dir);
    expect(tree(dir)).toEqual(tree(reference));
  });
});

test('what the user wrote after a killed install survives the next run', async () => {
  const dir = folder(FILES);
  await start(dir, [], { preload: faultAt(writes, KILL) }).ended;
  write(dir, { 'AGENTS.md': `${read(dir, 'AGENTS.md')}Written since.\n` });
  run(dir);
  expect(read(dir, 'AGENTS.md')).toBe(`${read(reference, 'AGENTS.md')}Written since.\n`);
});

test('a failed --force leaves no backup behind', async () => {
  const dir = folder(FILES);
  run(dir);
  write(dir, { [LOG]: 'Mine.\n' });
  const before = tree(dir);
  expect((await start(dir, ['--force'], { preload: faultAt(1, FULL_DISK) }).ended).code).toBe(2);
  expect(tree(dir)).toEqual(before);
});

test('a killed removal is completed by the next one', async () => {
  const dir = folder(FILES);
  run(dir);
  await start(dir, ['remove'], { preload: faultAt(2, KILL) }).ended;
  expect(tree(dir)).not.toEqual(untouched);
  run(dir, ['remove']);
  expect(tree(dir)).toEqual(untouched);
});

test('installers started at once leave one whole install', async () => {
  const dir = folder(FILES);
  const preload = faultAt(5, 'Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 500);');
  const results = await Promise.all([1, 2, 3].map(() => start(dir, ['--json'], { preload }).ended));
  expect(results.map(({ code }) => code)).toEqual([0, 0, 0]);
  expect(results.filter(({ output }) => JSON.parse(output).written)).toHaveLength(1);
  expect(tree(dir)).toEqual(tree(reference));
});
