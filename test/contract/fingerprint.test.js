import { chmodSync, mkdirSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { fingerprint } from '../../src/runtime/contract/snapshot.ts';
import { openProject } from '../../src/runtime/project.ts';
import { commit, ENV, folder, git, repository, tree, write } from '../support/project.js';

beforeAll(() => {
  for (const [name, value] of Object.entries(ENV)) vi.stubEnv(name, value);
});
afterAll(() => vi.unstubAllEnvs());

const printOf = (dir, ref) => fingerprint(openProject(dir), ref);
const posixOnly = test.skipIf(process.platform === 'win32');

/** Git itself is the reference: the working tree's fingerprint must start the id of the tree that it would commit. */
function expectGitToAgree(dir) {
  const before = printOf(dir);
  commit(dir);
  expect([before, printOf(dir, 'HEAD')]).toEqual(Array(2).fill(git(dir, 'rev-parse', 'HEAD^{tree}').slice(0, 16)));
}

posixOnly('agrees with git after any mix of edits, links, modes and staging', () => {
  const dir = repository({ keep: 'x' });
  const name = fc.constantFrom('a', 'a.b', 'a-b', 'a b', '한글', '*', ':x', '-n', 'q"\n', '😀', 'ｚ');
  const step = fc.record({
    parts: fc.array(name, { minLength: 1, maxLength: 3 }),
    action: fc.constantFrom('write', 'write', 'executable', 'link', 'delete'),
    text: fc.string({ minLength: 1 }),
    stage: fc.boolean(),
  });
  const apply = ({ parts, action, text, stage }) => {
    for (let depth = 1; depth < parts.length; depth++) {
      const parent = join(dir, ...parts.slice(0, depth));
      if (!statSync(parent, { throwIfNoEntry: false })?.isDirectory()) rmSync(parent, { force: true });
      mkdirSync(parent, { recursive: true });
    }
    const path = join(dir, ...parts);
    rmSync(path, { recursive: true, force: true });
    if (action === 'link') symlinkSync('nowhere', path);
    else if (action !== 'delete') write(dir, { [parts.join('/')]: text });
    if (action === 'executable') chmodSync(path, 0o755);
    if (stage) git(dir, 'add', '-A');
  };
  const property = fc.property(fc.array(step, { minLength: 1, maxLength: 6 }), (steps) => {
    steps.forEach(apply);
    expectGitToAgree(dir);
  });
  fc.assert(property, { seed: 4, numRuns: 40, endOnFailure: true });
});

test('follows the line ending rules of git, also for a file that was committed with CRLF', () => {
  const dir = repository({ 'lf.txt': 'a\n', 'crlf.txt': 'a\r\n' });
  git(dir, 'config', 'core.autocrlf', 'true');
  write(dir, { 'lf.txt': 'a\r\nb\r\n', 'crlf.txt': 'a\r\nb\r\n', 'new.txt': 'c\r\n' });
  expectGitToAgree(dir);
});

posixOnly('ignores file modes where git does, as on Windows', () => {
  const dir = repository({ 'run.sh': 'a\n' });
  git(dir, 'config', 'core.fileMode', 'false');
  git(dir, 'update-index', '--chmod=+x', 'run.sh');
  write(dir, { 'run.sh': 'b\n', 'new.txt': 'c\n' });
  chmodSync(join(dir, 'new.txt'), 0o755);
  expectGitToAgree(dir);
});

test('holds for SHA-256 repositories, before the first commit, and for thousands of files', () => {
  const dir = folder(Object.fromEntries(Array.from({ length: 1500 }, (_, n) => [`d${n % 700}/f${n}`, `${n % 5}`])));
  git(dir, 'init', '-q', '--object-format=sha256');
  expectGitToAgree(dir);
  write(dir, Object.fromEntries(Array.from({ length: 700 }, (_, n) => [`d${n}/new`, 'x'])));
  expectGitToAgree(dir);
});

test("sees each edit inside a submodule, and the submodule's commit", () => {
  const dir = repository({ a: 'a' });
  git(dir, '-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', repository({ b: 'b' }), 'lib');
  expectGitToAgree(dir);
  const prints = ['b', 'c', 'd'].map((text) => {
    write(dir, { 'lib/b': text });
    return printOf(dir);
  });
  expect(new Set(prints).size).toBe(3);
  commit(join(dir, 'lib'));
  expectGitToAgree(dir);
});

test('leaves out the log, notes and untracked secret files, but not a tracked one', () => {
  const dir = repository({ 'test.pem': 'a' });
  const before = printOf(dir);
  write(dir, { 'CLAUDE_CODE_HANDOFF.md': 'x', '.agent-harness/notes/a.md': 'x', '.agent-harness/handoffs/a.md': 'x' });
  commit(dir);
  write(dir, { 'apps/web/.env.local': 'x' });
  expect([printOf(dir), printOf(dir, 'HEAD')]).toEqual([before, before]);
  write(dir, { 'test.pem': 'b' });
  expect(printOf(dir)).not.toBe(before);
});

test('writes nothing under .git', () => {
  const dir = repository({ a: 'a', b: 'b' });
  git(dir, 'config', 'core.splitIndex', 'true');
  write(dir, { a: 'changed', b: 'b', c: 'new' });
  const before = tree(join(dir, '.git'));
  printOf(dir);
  expect(tree(join(dir, '.git'))).toEqual(before);
});

test('refuses a folder that the repository around it ignores', () => {
  const dir = repository({ '.gitignore': 'work/\n', 'work/a': 'a' });
  expect(() => printOf(join(dir, 'work'))).toThrow(/ignores this folder/);
});
