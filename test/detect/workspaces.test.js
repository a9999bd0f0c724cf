import { expect, test } from 'vitest';
import { MONOREPO, STACKS, under } from '../support/stacks.js';
import { commandsOf, detected, stacksOf } from './outcome.js';

function workspace(scripts, members, files = {}) {
  const manifests = Object.entries(members).map(([dir, manifest]) => [
    `${dir}/package.json`,
    { name: dir, ...manifest },
  ]);
  return {
    'package.json': { private: true, scripts },
    'pnpm-workspace.yaml': "packages:\n  - 'apps/*' # apps\n  - packages/**\n  - examples/*\n  - '!apps/old'\n",
    ...Object.fromEntries(manifests),
    ...files,
  };
}
const tested = (script) => ({ scripts: { test: script } });

test('apps with no root manifest get checks scoped to their folders', () => {
  expect(stacksOf(MONOREPO)).toEqual(['fastapi@apps/api', 'nextjs@apps/web']);
  expect(detected(MONOREPO).verify.filter(({ kind }) => kind === 'test')).toEqual([
    { kind: 'test', dir: 'apps/api', run: 'uv run pytest', paths: ['apps/api/**'] },
    { kind: 'test', dir: 'apps/web', run: 'npm test', paths: ['apps/web/**'] },
  ]);
});

test('only the apps of a workspace are stacks', () => {
  const next = { dependencies: { next: '1', 'packages/ui': '*' } };
  const members = { 'apps/web': next, 'apps/old': next, 'examples/a': next, 'packages/ui': { ...next, main: 'a.ts' } };
  expect(stacksOf(workspace({}, members))).toEqual(['nextjs@apps/web']);
});

test('a site that is the only app of a workspace is its stack', () => {
  const members = {
    'apps/www': { dependencies: { next: '1' } },
    'packages/ui': { version: '0.0.0', exports: './a.ts' },
  };
  expect(stacksOf(workspace({ dev: 'turbo dev' }, members))).toEqual(['nextjs@apps/www']);
});

test('a member with a main file that no other member uses is an app', () => {
  expect(stacksOf(workspace({}, { 'apps/api': { main: 'a.js', dependencies: { fastify: '1' } } }))).toEqual([
    'fastify@apps/api',
  ]);
});

test("a root script stands for the members' scripts", () => {
  expect(commandsOf(workspace({ test: 'pnpm -r test' }, { 'apps/a': tested('jest') }))).toEqual(['pnpm test']);
});

test("a member's checks also apply to changes in the members that it uses", () => {
  const members = {
    'apps/a': { ...tested('jest'), dependencies: { ui: 'workspace:*' } },
    'packages/x/ui': { name: 'ui' },
  };
  expect(detected(workspace({}, members)).verify).toEqual([
    { kind: 'test', dir: 'apps/a', run: 'pnpm test', paths: ['apps/a/**', 'packages/x/ui/**'] },
  ]);
});

test.each(['turbo run lint', 'pnpm -r lint', 'nx run-many -t lint', 'lerna run lint', 'pnpm -C examples/b lint'])(
  '%s is judged by the scripts that it reaches',
  (lint) => {
    const members = (script) => ({ 'examples/b': { scripts: { lint: script } } });
    expect(commandsOf(workspace({ lint }, members('eslint .')))).toEqual(['pnpm lint']);
    expect(commandsOf(workspace({ lint }, members('eslint --fix .')))).toEqual([]);
  },
);

test('a filter keeps a harmful member out of a root script', () => {
  const members = { 'apps/a': tested('jest'), 'apps/b': tested('jest -u') };
  expect(commandsOf(workspace({ test: 'turbo test --filter=a' }, members))).toEqual(['pnpm test']);
});

test('a member that would watch is run once through the root script', () => {
  expect(commandsOf(workspace({ test: 'turbo test' }, { 'apps/a': tested('vitest') }))).toEqual(['CI=true pnpm test']);
});

test('a Turborepo task is judged with the tasks that it depends on', () => {
  const members = { 'apps/a': { scripts: { build: 'next build', setup: 'prisma migrate deploy' } } };
  const turbo = (dependsOn) => ({ 'turbo.json': `// tasks\n${JSON.stringify({ tasks: { build: { dependsOn } } })}` });
  expect(commandsOf(workspace({}, members, turbo([])))).toEqual(['pnpm exec turbo run build']);
  expect(commandsOf(workspace({ build: 'turbo build' }, members, turbo(['setup'])))).toEqual([]);
});

test.each([
  ['^build', {}, ['pnpm lint']],
  ['^build', { 'packages/db': '*' }, []],
  ['packages/db#build', {}, []],
])('a task that depends on %s, in an app that uses %j, reaches only those builds', (task, dependencies, commands) => {
  const members = {
    'apps/a': { scripts: { lint: 'eslint .' }, dependencies },
    'packages/db': { scripts: { build: 'prisma migrate deploy' } },
  };
  const files = { 'turbo.json': { tasks: { lint: { dependsOn: [task] } } } };
  expect(commandsOf(workspace({ lint: 'turbo lint --filter=a' }, members, files))).toEqual(commands);
});

test('Nx targets come from project.json and plugins', () => {
  const targets = { test: { executor: '@nx/jest:jest' }, build: { command: 'vite build --watch' } };
  const plugins = [{ plugin: '@nx/eslint/plugin', options: { targetName: 'lint' } }];
  expect(commandsOf({ 'package.json': {}, 'nx.json': { plugins }, 'apps/a/project.json': { targets } })).toEqual([
    'npx nx run-many -t lint',
    'npx nx run-many -t test',
  ]);
});

test('many members share one recursive command', () => {
  const members = Object.fromEntries(Array.from({ length: 30 }, (_, at) => [`packages/p${at}`, tested('jest')]));
  expect(commandsOf(workspace({}, members))).toEqual(['pnpm -r run test']);
});

test('a nested package adds only what the root does not reach', () => {
  const files = { 'package.json': { scripts: { lint: 'cd client && npm run lint' } }, ...under('client', STACKS.node) };
  expect(commandsOf(files)).toEqual(['npm run lint', 'cd client && npm test']);
});

test.each([
  ['my app', '"my app"'],
  ['a&b', '"a&b"'],
  ['$(id)', "'$(id)'"],
  ['-x', './-x'],
])('the folder %s stays text in a command', (dir, word) => {
  expect(commandsOf(under(dir, STACKS.jvm))).toEqual([`cd ${word} && mvn test`]);
});
