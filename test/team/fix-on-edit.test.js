import { spawnSync } from 'node:child_process';
import { chmodSync, readFileSync, symlinkSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { losesImport } from '../../src/runtime/team/fix/imports.ts';
import { configure, folder, hook, read, write } from '../support/project.js';
import { contextOf, edit, eslintConfig, project, projectWithTools } from './fixture.js';

const ESLINT = { 'eslint.config.js': eslintConfig({ 'prefer-const': 2, semi: 2, 'no-undef': 2, 'no-debugger': 1 }) };
const UNTIDY = 'export let a = 1\n';

describe('ESLint', () => {
  test('fixes the edited file alone, whatever its name', () => {
    const path = "app/(shop)/[id]/-a $(b) 'c' 한.js";
    const dir = projectWithTools({ ...ESLINT, 'src/other.js': UNTIDY });
    expect(contextOf(edit(dir, path, UNTIDY))).toContain(`${path} (ESLint)`);
    expect(read(dir, path)).toBe('export const a = 1;\n');
    expect(read(dir, 'src/other.js')).toBe(UNTIDY);
  });

  test('says nothing of a clean file or of warnings, and little of many errors', () => {
    const dir = projectWithTools(ESLINT);
    expect(edit(dir, 'a.js', 'debugger;\n').reply).toEqual({});
    const context = contextOf(edit(dir, 'a.js', 'missing();\n'.repeat(200)));
    expect(context).toContain("a.js: ESLint, line 1: 'missing' is not defined. (no-undef)");
    expect(context).toContain('and 192 more');
    expect(context.length).toBeLessThan(1500);
  });

  test('keeps an import that a plugin would remove, and makes the other fixes', () => {
    const config = `const create = (context) => ({ ImportDeclaration: (node) =>
        context.report({ node, message: 'unused', fix: (fixer) => fixer.remove(node) }) });
      const plugins = { own: { rules: { tidy: { meta: { fixable: 'code' }, create } } } };
      export default [{ plugins, rules: { 'own/tidy': 2, semi: 2 } }];`;
    const dir = projectWithTools({ 'eslint.config.js': config });
    const excused = "// eslint-disable-next-line own/tidy\nimport c from 'c';\n";
    edit(dir, 'a.js', `import { b } from 'b'\n${excused}`);
    expect(read(dir, 'a.js')).toBe(`import { b } from 'b';\n${excused}`);
  });

  test("uses a workspace package's own config, for every file of a Codex patch", () => {
    const dir = projectWithTools({ 'apps/web/eslint.config.js': ESLINT['eslint.config.js'] });
    const paths = ['apps/web/a.js', 'apps/web/b.js', 'apps/api/c.js'];
    write(dir, Object.fromEntries(paths.map((path) => [path, UNTIDY])));
    const command = `*** Begin Patch\n${paths.map((path) => `*** Add File: ${path}\n+${UNTIDY}`).join('')}*** End Patch`;
    hook(dir, 'codex', { hook_event_name: 'PostToolUse', tool_name: 'apply_patch', tool_input: { command } });
    expect(paths.map((path) => read(dir, path) === UNTIDY)).toEqual([false, false, true]);
  });

  test('a broken config is reported to the user once', () => {
    const dir = projectWithTools({ 'eslint.config.js': "throw new Error('no such plugin');" });
    expect(edit(dir, 'a.js', UNTIDY).reply.systemMessage).toMatch(/ESLint could not fix.*no such plugin/);
    expect(edit(dir, 'a.js', UNTIDY).reply).toEqual({});
  });
});

describe('Prettier', () => {
  test('formats after ESLint, and the errors left name the final lines', () => {
    const dir = projectWithTools({ ...ESLINT, '.prettierrc': '{}' });
    expect(contextOf(edit(dir, 'app/[id]/a.js', 'export let a=1;missing( a )'))).toContain("line 2: 'missing'");
    expect(read(dir, 'app/[id]/a.js')).toBe('export const a = 1;\nmissing(a);\n');
  });

  test('reports a syntax error, and honours .prettierignore', () => {
    const dir = projectWithTools({ 'package.json': { prettier: {} }, '.prettierignore': 'vendor\n' });
    expect(contextOf(edit(dir, 'a.css', 'a {'))).toMatch(/a\.css: Prettier, .*Unclosed block/);
    edit(dir, 'vendor/a.js', UNTIDY);
    expect(read(dir, 'vendor/a.js')).toBe(UNTIDY);
  });

  test('leaves alone the log, a secret file and text that is not UTF-8', () => {
    const dir = projectWithTools({ '.prettierrc': '{}' });
    const files = {
      'CLAUDE_CODE_HANDOFF.md': Buffer.from('* a\n'),
      'credentials.json': Buffer.from('{"a":   1}'),
      'latin.js': Buffer.from("a('caf\xe9')", 'latin1'),
    };
    for (const [path, bytes] of Object.entries(files)) {
      edit(dir, path, bytes);
      expect(readFileSync(join(dir, path))).toEqual(bytes);
    }
  });

  test.skipIf(process.platform === 'win32')('does not follow a link out of the project', () => {
    const outside = folder({ 'a.js': '' });
    const dir = projectWithTools({ '.prettierrc': '{}' });
    symlinkSync(outside, join(dir, 'linked'));
    edit(dir, 'linked/a.js', UNTIDY);
    expect(read(outside, 'a.js')).toBe(UNTIDY);
  });
});

test('Biome fixes and reports, and keeps an import even where its removal is set as safe', () => {
  const rules = { correctness: { noUnusedImports: { level: 'error', fix: 'safe' } } };
  const dir = projectWithTools({ 'biome.json': { linter: { rules } } });
  const context = contextOf(edit(dir, 'a.js', "import {b} from 'b'\n\nlet a=1\nexport const c = a==2"));
  expect(read(dir, 'a.js')).toBe('import { b } from "b";\n\nconst a = 1;\nexport const c = a == 2;\n');
  expect(context).toMatch(/a\.js: Biome, line 4: .*noDoubleEquals/);
});

test('nothing runs where a tool is not configured, not installed or switched off', () => {
  const switchedOff = projectWithTools(ESLINT);
  configure(switchedOff, { hooks: { fixOnEdit: false } });
  for (const dir of [projectWithTools({}), project(ESLINT), switchedOff]) {
    expect(edit(dir, 'a.js', UNTIDY).reply).toEqual({});
    expect(read(dir, 'a.js')).toBe(UNTIDY);
  }
});

test('a fixer that hangs is stopped at the deadline', () => {
  const dir = projectWithTools({ 'eslint.config.js': 'await new Promise(() => setInterval(() => {}, 1000));' });
  configure(dir, { team: { fixTimeoutSeconds: 1 } });
  expect(edit(dir, 'a.js', UNTIDY).reply.systemMessage).toContain('did not finish');
  expect(read(dir, 'a.js')).toBe(UNTIDY);
});

test.each([
  ["import { a, b } from 'x';", "import { a } from 'x';", true],
  ["import a from 'x'; // uses a", '// uses a', true],
  ["import {\n  a, // it's needed\n  값,\n} from 'x';", "import { a } from 'x';", true],
  ["import a = require('x');", '', true],
  ["import b from 'b'\nimport {c,a} from 'a'", 'import { a, c } from "a";\nimport b from "b";', false],
  [
    "import { type A } from 'x';\nimport { b as b } from 'x';",
    "import type { A } from 'x';\nimport { b } from 'x';",
    false,
  ],
])('from %j to %j an import is lost: %s', (before, after, lost) => {
  expect(losesImport(before, after)).toBe(lost);
});

const isInstalled = (program) => !spawnSync(program, ['--help']).error;

describe.skipIf(!isInstalled('ruff'))('Ruff', () => {
  const LINT = '[tool.ruff]\nexclude = ["vendor"]\n[tool.ruff.lint]\nselect = ["F"]\n';
  const SOURCE = "import os\nprint(f'a',  missing)\n";

  test('fixes, keeps an unused import and honours exclusions, without formatting', () => {
    const dir = project({ 'pyproject.toml': LINT });
    expect(contextOf(edit(dir, 'a.py', SOURCE))).toMatch(/a\.py: Ruff, line 2: F821/);
    expect(read(dir, 'a.py')).toBe(SOURCE.replace("f'", "'"));
    expect(edit(dir, 'vendor/a.py', SOURCE).reply).toEqual({});
  });

  test('formats where the project formats with it', () => {
    const dir = project({ 'pyproject.toml': `${LINT}[tool.ruff.format]\n` });
    expect(contextOf(edit(dir, 'a.py', SOURCE))).toMatch(/line 3: F821/);
    expect(read(dir, 'a.py')).toBe('import os\n\nprint("a", missing)\n');
  });
});

test.skipIf(process.platform === 'win32')("the Ruff in the project's virtual environment comes first", () => {
  const ruff = '#!/bin/sh\necho "a.py:7:1: E1 from the venv"\nexit 1\n';
  const dir = project({ 'api/ruff.toml': '', 'api/.venv/bin/ruff': ruff });
  chmodSync(join(dir, 'api/.venv/bin/ruff'), 0o755);
  expect(contextOf(edit(dir, 'api/a.py', ''))).toContain('line 7: E1 from the venv');
});

test.skipIf(!isInstalled('gofmt'))('gofmt formats, keeps an unused import and reports a syntax error', () => {
  const dir = project({ 'go.mod': 'module shop\n' });
  edit(dir, 'a.go', 'package a\nimport "os"\nvar A=1\n');
  expect(read(dir, 'a.go')).toBe('package a\n\nimport "os"\n\nvar A = 1\n');
  expect(contextOf(edit(dir, 'a.go', 'package a\nfunc {\n'))).toMatch(/a\.go: gofmt, line 2: expected/);
});

test.skipIf(!isInstalled('rustfmt'))("rustfmt formats in the workspace's edition, and no other module", () => {
  const options = { env: { RUSTUP_HOME: process.env.RUSTUP_HOME ?? join(homedir(), '.rustup') } };
  const dir = project({
    'Cargo.toml': '[workspace.package]\nedition = "2021"\n',
    'rustfmt.toml': 'tab_spaces = 2\n',
    'shop/Cargo.toml': '[package]\nedition.workspace = true\n',
    'shop/src/other.rs': 'fn  b(){}',
  });
  edit(dir, 'shop/src/lib.rs', 'mod other;\nasync fn a(){b();}', options);
  expect(read(dir, 'shop/src/lib.rs')).toBe('mod other;\nasync fn a() {\n  b();\n}\n');
  expect(read(dir, 'shop/src/other.rs')).toBe('fn  b(){}');
  expect(contextOf(edit(dir, 'shop/src/lib.rs', '\nfn 1() {}\n', options))).toMatch(/rustfmt, line 2: expected/);
});
