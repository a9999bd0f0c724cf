import { describe, expect, test } from 'vitest';
import { commandFaults } from '../../src/detect/command-faults.ts';
import { folder } from '../support/project.js';
import { commandsOf, detected, withScripts } from './outcome.js';

describe('a script is never picked when it', () => {
  test.each([
    ['watches', 'build', 'tsc -w'],
    ['watches', 'test', 'node --watch --test'],
    ['watches', 'test', 'nodemon --exec mocha'],
    ['watches', 'build', 'rollup -cw'],
    ['waits for a person', 'test', 'cypress open'],
    ['serves', 'build', 'vite'],
    ['serves', 'test', 'next dev'],
    ['serves', 'test', 'start-server-and-test 3000 e2e'],
    ['starts the app', 'test', 'node index.js'],
    ['rewrites files', 'lint', 'eslint . --fix'],
    ['rewrites files', 'lint', 'prettier -w .'],
    ['rewrites files', 'lint', 'ultracite fix'],
    ['rewrites files', 'test', 'jest -u'],
    ['rewrites files', 'lint', 'oxlint --fix-suggestions'],
    ['rewrites files', 'lint', 'markdownlint -f .'],
    ['rewrites files', 'lint', 'prettier-standard'],
    ['rewrites files by default', 'lint', 'vue-cli-service lint'],
    ['rewrites files by default', 'lint', 'npx ultracite'],
    ['rewrites files', 'lint', 'syncpack fix-mismatches'],
    ['rewrites snapshots', 'test', 'node --test --test-update-snapshots'],
    ['rewrites snapshots', 'test', 'TAP_SNAPSHOT=1 tap'],
    ['rewrites snapshots', 'test', 'cross-env UPDATE_SNAPSHOTS=true mocha'],
    ['waits for a person', 'test', 'vue-cli-service test:e2e'],
    ['rewrites files in a quoted command', 'lint', 'concurrently "tsc --noEmit" "eslint --fix ."'],
    ['migrates', 'build', 'prisma migrate deploy && next build'],
    ['migrates', 'build', 'tsx lib/db/migrate && next build'],
    ['migrates behind a wrapper', 'test', 'dotenv -e .env.test -- prisma db push && jest'],
    ['packages', 'build', 'vite build && electron-builder'],
    ['packages', 'build', 'nextron build'],
    ['publishes', 'build', 'node pack.js --publish always'],
    ['deploys', 'build', 'vite build && gh-pages -d dist'],
    ['installs', 'build', 'npm install && vite build'],
    ['starts containers', 'test', 'docker compose up -d && jest'],
    ['is a placeholder', 'test', 'echo "Error: no test specified" && exit 1'],
    ['is a placeholder', 'test', 'echo later'],
    ['is a placeholder', 'test', `node -e "console.log('none yet')"`],
    ['cannot fail', 'lint', 'eslint . || true'],
    ['cannot fail', 'lint', 'eslint . ; exit 0'],
    ['writes its report to a file', 'lint', 'textlint articles >> lint.log'],
    ['calls a script that is not there', 'test', 'npm run unit'],
    ['calls itself', 'test', 'jest && npm test'],
  ])('%s: %s = %s', (_, name, script) => {
    expect(commandsOf(withScripts({ [name]: script }))).toEqual([]);
  });

  test.each([
    ['npm run', { lint: 'npm run style', style: 'eslint --fix .' }],
    ['passed arguments', { lint: 'npm run dev:lint -- --fix', 'dev:lint': 'eslint .' }],
    ['a pre script', { prelint: 'prettier --write .', lint: 'eslint .' }],
    ['a post script', { build: 'vite build', postbuild: 'vercel deploy' }],
    ['an npm-run-all pattern', { lint: 'run-s "dev:*"', 'dev:a': 'eslint .', 'dev:b': 'stylelint --fix .' }],
    ['a pnpm pattern', { lint: 'pnpm run /^dev:/', 'dev:a': 'eslint --fix .' }],
    ['a concurrently shortcut', { lint: 'concurrently npm:style', style: 'eslint --fix .' }],
    ['an unknown program under a telling name', { test: 'npm start', start: 'node shop.js' }],
    ['a tool that Yarn starts', { lint: 'yarn eslint --fix .' }],
  ])('does harm through %s', (_, scripts) => {
    expect(commandsOf(withScripts(scripts))).toEqual([]);
  });

  test.each([
    ['a shell script', 'sh tools/all.sh', { 'tools/all.sh': 'set -e\nprettier --write .\n' }],
    ['an executable', './tools/all', { 'tools/all': '#!/bin/bash\nprettier --write .\n' }],
    ['a Node script', 'node tools/all.js', { 'tools/all.js': "execSync('prisma migrate deploy');" }],
    ['a webpack config', 'webpack', { 'webpack.config.js': 'module.exports = {\n  watch: true,\n};' }],
    ['a make target', 'make all', { Makefile: 'all:\n\tprettier --write .\n' }],
  ])('does harm through %s', (_, build, files) => {
    expect(commandsOf({ ...withScripts({ build }), ...files })).toEqual([]);
    const harmless = Object.keys(files).map((path) => [path, path === 'Makefile' ? 'all:\n\ttsc\n' : 'tsc\n']);
    expect(commandsOf({ ...withScripts({ build }), ...Object.fromEntries(harmless) })).toEqual(['npm run build']);
  });
});

describe('a test script that would watch gets its one-shot form', () => {
  test.each([
    ['vitest', 'npm test -- --run'],
    ['vitest run', 'npm test'],
    ['nuxt-vitest', 'npm test -- --run'],
    ['cross-env CI=true vitest', 'npm test'],
    ['vitest && tsc --noEmit', 'CI=true npm test'],
    ['with-secrets vitest', 'npm test -- --run'],
    ['react-scripts test', 'CI=true npm test'],
    ['react-scripts test --watchAll=false', 'npm test'],
    ['ng test', 'npm test -- --watch=false'],
    ['karma start', 'npm test -- --single-run'],
    ['jest --watchAll --coverage', 'npx jest --coverage'],
  ])('%s', (script, command) => {
    expect(commandsOf(withScripts({ test: script }, { devDependencies: { jest: '1' } }))).toEqual([command]);
  });

  test('an ejected Create React App', () => {
    const files = { ...withScripts({ test: 'node scripts/test.js' }), 'scripts/test.js': "argv.push('--watch');" };
    expect(commandsOf(files)).toEqual(['CI=true npm test']);
  });

  test("the project's own one-shot script comes first", () => {
    expect(commandsOf(withScripts({ test: 'vitest', 'test:run': 'vitest run' }))).toEqual(['npm run test:run']);
  });
});

describe('what a script runs decides its kind', () => {
  const kinds = (scripts) => detected(withScripts(scripts)).verify.map(({ kind, run }) => `${kind}: ${run}`);

  test('under any name', () => {
    expect(kinds({ qa: 'c8 mocha', style: 'eslint .', sanity: 'tsc --noEmit', tidy: 'prettier --check .' })).toEqual([
      'format: npm run tidy',
      'lint: npm run style',
      'typecheck: npm run sanity',
      'test: npm run qa',
    ]);
  });

  test('a safe script stands in for a harmful one of the usual name', () => {
    expect(kinds({ lint: 'biome lint --write', check: 'biome check' })).toEqual(['lint: npm run check']);
  });

  test('an unknown program counts only under a plain name', () => {
    expect(kinds({ test: 'node run.js', format: 'node run.js', sync: 'node run.js' })).toEqual(['test: npm test']);
  });

  test('`check` is what its known tools make it', () => {
    expect(kinds({ lint: 'eslint .', check: 'node guard.js && tsc --noEmit' })).toEqual([
      'lint: npm run lint',
      'typecheck: npm run check',
    ]);
  });

  test('Electron as the runtime of a test runner does not start the app', () => {
    expect(kinds({ test: 'electron node_modules/vitest/vitest.mjs run' })).toEqual(['test: npm test']);
    expect(kinds({ test: 'electron .' })).toEqual([]);
  });

  test('variants of a check are left out, but parts with no whole are kept', () => {
    const scripts = { test: 'jest', 'test:cov': 'jest --coverage', 'lint:js': 'eslint .', 'lint:css': 'stylelint .' };
    expect(kinds(scripts)).toEqual(['lint: npm run lint:js', 'lint: npm run lint:css', 'test: npm test']);
  });

  test('browser tests count only as the one test command', () => {
    expect(kinds({ 'test:browser': 'playwright test' })).toEqual([]);
    expect(kinds({ test: 'playwright test' })).toEqual(['test: npm test']);
  });

  test('words in a message or a path are no hazard', () => {
    expect(kinds({ lint: 'echo "run with --fix" && eslint server deploy' })).toEqual(['lint: npm run lint']);
  });

  test('a name with shell characters is never put in a command', () => {
    expect(kinds({ 'test;id': 'jest' })).toEqual([]);
  });
});

test.each([
  [{ 'package-lock.json': '{}' }, 'npm', 'npm test'],
  [{ 'pnpm-lock.yaml': '', 'package-lock.json': '{}' }, 'pnpm', 'pnpm test'],
  [{ 'yarn.lock': '' }, 'yarn', 'yarn test'],
  [{ 'bun.lock': '' }, 'bun', 'bun run test'],
  [{ 'yarn.lock': '', ...withScripts({ test: 'jest' }, { packageManager: 'pnpm@9.0.0' }) }, 'pnpm', 'pnpm test'],
])('commands use the package manager of %j', (files, manager, run) => {
  const detection = detected({ ...withScripts({ test: 'jest' }), ...files });
  expect(detection).toMatchObject({ packageManager: manager, verify: [{ kind: 'test', dir: '.', run }] });
});

describe('a line of a verify fence', () => {
  const root = folder({
    'web app/package.json': { scripts: { lint: 'eslint --fix .', test: 'jest' } },
    Makefile: 'a:\n',
    justfile: 'release version: (ship version)\nship tag:\n  npm publish --tag {{tag}}\n',
  });

  test.each([
    ['cd "web app" && npm test', [], []],
    ['cd "web app" && npm run lint', [], ['rewrites files']],
    ['cd "web app" && pnpm typecheck', ['web app/package.json has no script "typecheck"'], []],
    ['cd api && pytest', ['api does not exist'], []],
    ['./gradlew test', ['gradlew does not exist'], []],
    ['just release', ['the recipe "release" needs arguments'], []],
    ['just release 2', [], ['packages, publishes or deploys']],
    ['make test', ['the makefile has no "test"'], []],
  ])('%s', (line, missing, hazards) => {
    expect(commandFaults(root, line)).toEqual({ missing, hazards });
  });
});
