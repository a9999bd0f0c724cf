import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { detect } from '../../src/detect/detect.ts';
import { folder, installed, installer, tree } from '../support/project.js';
import { MONOREPO, STACKS, under } from '../support/stacks.js';
import { detected, stacksOf, withScripts } from './outcome.js';

const saved = (files, change) =>
  Object.fromEntries(
    Object.entries(files).map(([path, content]) => [
      path,
      change(typeof content === 'string' ? content : JSON.stringify(content, null, '\t')),
    ]),
  );
const fromWindows = (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`;

test.each(Object.entries(STACKS))('a BOM and CRLF change nothing for %s', (_, files) => {
  expect(detected(saved(files, fromWindows))).toEqual(detected(files));
});

test('a UTF-16 requirements.txt is read', () => {
  const files = { 'requirements.txt': 'FastAPI[all]==1\npytest\n' };
  expect(stacksOf(files)).toEqual(['fastapi']);
  expect(detected(saved(files, (text) => Buffer.from(fromWindows(text), 'utf16le')))).toEqual(detected(files));
});

test('what is commented out does not count', () => {
  expect(stacksOf({ 'requirements.txt': '# django\nrequests', 'main.py': '' })).toEqual(['python']);
  expect(stacksOf({ 'A.csproj': '<!-- <Project Sdk="Microsoft.NET.Sdk.Web"> --><Project />' })).toEqual(['dotnet']);
});

test.each([
  ['package.json', '{ "name": ', /not valid JSON/],
  ['package.json', '[]', /no object/],
  ['pyproject.toml', '[project]\nname =', /not valid TOML.*line 2/],
  ['A.csproj', '<Project>', /not valid XML/],
  ['package.json', ' '.repeat(5 * 1024 * 1024), /larger than 4 MiB/],
])('a broken %s is named, and the rest is still detected (%#)', (name, text, message) => {
  const { problems, stacks } = detected({ ...under('web', STACKS.nextjs), [`api/${name}`]: text });
  expect(problems).toEqual([{ file: `api/${name}`, message: expect.stringMatching(message) }]);
  expect(stacks).toContainEqual(expect.objectContaining({ id: 'nextjs' }));
});

test('fields of the wrong type are passed over', () => {
  const manifest = { name: 7, scripts: { lint: null, test: 'jest' }, dependencies: 'next', workspaces: [1, '../*'] };
  expect(detected({ 'package.json': manifest })).toMatchObject({ name: 'project', verify: [{ run: 'npm test' }] });
});

test('a lived-in checkout gives the answer of a fresh clone', () => {
  const fresh = { ...STACKS.node, '.gitignore': '/[Gg]enerated/\nyarn.lock\nscratch/*\n!scratch/keep' };
  const clutter = ['node_modules/a', 'dist', '.next/standalone', 'Generated/a', 'scratch/a'].map((dir) =>
    under(dir, STACKS.electron),
  );
  const environment = { 'py/pyvenv.cfg': '', ...under('py/share', STACKS.django) };
  expect(detected(Object.assign({ 'yarn.lock': '' }, fresh, environment, ...clutter))).toEqual(detected(fresh));
  expect(stacksOf({ ...fresh, ...under('scratch/keep', STACKS.go) })).toEqual(['node', 'go@scratch/keep']);
});

test('installing the harness changes nothing in the answer', () => {
  expect(detect(installed(MONOREPO, ['--agents', 'claude,codex,gemini,opencode']))).toEqual(detected(MONOREPO));
});

test('a link to a folder is not followed', () => {
  const dir = folder(STACKS.go);
  symlinkSync(folder(STACKS.nextjs), join(dir, 'web'), 'junction');
  expect(detect(dir).stacks).toMatchObject([{ id: 'go' }]);
});

test('scripts that call each other many times over are judged once each', () => {
  const chain = Array.from({ length: 20 }, (_, at) => [
    `dev:${at}`,
    `npm run dev:${at + 1} && `.repeat(4).slice(0, -4),
  ]);
  const scripts = { test: 'npm run dev:0', ...Object.fromEntries(chain), 'dev:20': 'jest' };
  expect(detected(withScripts(scripts)).verify).toMatchObject([{ run: 'npm test' }]);
});

describe('the detect command', () => {
  const dir = folder({ ...MONOREPO, 'setup.py': 'import setuptools\nopen("ran", "w")', 'x/package.json': '{' }, 'shop');

  test('prints the stacks with their evidence, the commands and the problems', () => {
    const { code, stdout } = installer(dir, ['detect']);
    expect(code).toBe(0);
    expect(stdout).toContain('Stack: Next.js (nextjs) in apps/web: next in apps/web/package.json');
    expect(stdout).toMatch(/test +cd apps\/api && uv run pytest/);
    expect(stdout).toContain('Skipped x/package.json: not valid JSON');
  });

  test('prints JSON, and runs and writes nothing', () => {
    const before = tree(dir);
    expect(JSON.parse(installer(folder(), ['detect', dir, '--json']).stdout)).toEqual(detect(dir));
    expect(tree(dir)).toEqual(before);
  });

  test('refuses a folder that is not there', () => {
    expect(installer(dir, ['detect', 'nowhere'])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('nowhere'),
    });
  });
});
