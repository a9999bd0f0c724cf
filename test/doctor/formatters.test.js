import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { formatterFiles } from '../../src/packs/formatters.ts';
import { projectView } from '../../src/plan/view.ts';
import { CHECKOUT, commit, folder, harness, installer, node, read, repository, tree } from '../support/project.js';

const EVERYTHING = ['--yes', '--agents', 'claude,codex,gemini,opencode', '--with', 'routing,workflows,hud'];
const USERS_FILES = {
  '.gitignore': 'node_modules\n',
  'src/index.js': 'export const answer = { value: "forty-two" };\n',
  'CLAUDE.md': '# Shop\n\nKeep prices in cents.\n',
  '.claude/settings.json': { model: 'sonnet' },
};
const tool =
  (script) =>
  (dir, ...args) =>
    node(dir, [join(CHECKOUT, 'node_modules', script), ...args]);
const prettier = tool('prettier/bin/prettier.cjs');
const biome = tool('@biomejs/biome/bin/biome');
const eslint = tool('eslint/bin/eslint.js');

/** Formats the project, installs, works in it, and takes the harness out of a second copy. */
function expectStillPassing(files, format, check) {
  const dir = repository({ ...USERS_FILES, ...files });
  format(dir);
  commit(dir);
  const before = tree(dir);
  expect(check(dir)).toMatchObject({ code: 0 });

  expect(installer(dir, EVERYTHING)).toMatchObject({ code: 0 });
  expect(check(dir)).toMatchObject({ code: 0 });
  format(dir);
  expect(installer(dir, ['--check'])).toMatchObject({ code: 0 });
  expect(installer(dir, ['remove', '--yes'])).toMatchObject({ code: 0 });
  expect(tree(dir)).toEqual(before);

  installer(dir, ['--yes']);
  const open = (title) => [
    'handoff',
    'new',
    '--title',
    title,
    '--to',
    'codex',
    '--scope',
    'src/**',
    '--done',
    'a * b_c',
  ];
  for (const args of [open('First'), ['handoff', 'close', '--abandon', 'not needed'], open('Second')]) {
    expect(harness(dir, args)).toMatchObject({ code: 0 });
  }
  expect(check(dir)).toMatchObject({ code: 0 });
  return dir;
}

describe('a project that passed still passes, and is restored by remove', () => {
  test('under Prettier with tabs, single quotes, a narrow page and wrapped prose', () => {
    const files = {
      '.prettierrc': { useTabs: true, singleQuote: true, printWidth: 50, proseWrap: 'always' },
      '.prettierignore': 'dist',
    };
    const dir = expectStillPassing(
      files,
      (at) => prettier(at, '--write', '.'),
      (at) => prettier(at, '--check', '.'),
    );
    expect(JSON.parse(prettier(dir, '--file-info', 'src/index.js').stdout).ignored).toBe(false);
  });

  test('under Prettier when its script names .gitignore as the ignore file', () => {
    const flags = ['--ignore-path', '.gitignore'];
    const files = {
      '.prettierrc': { useTabs: true },
      'package.json': { scripts: { format: `prettier --check . ${flags.join(' ')}` } },
    };
    const run = (mode) => (at) => prettier(at, mode, '.', ...flags);
    expectStillPassing(files, run('--write'), run('--check'));
  });

  test('under Biome with tabs, a narrow page and an override of its own', () => {
    const overrides = [{ includes: ['**/*.json', '**/*.md'], formatter: { enabled: true, lineWidth: 40 } }];
    const files = { 'biome.json': { formatter: { lineWidth: 50 }, overrides } };
    expectStillPassing(
      files,
      (at) => biome(at, 'check', '--write', '.'),
      (at) => biome(at, 'check', '.'),
    );
  });

  test('under Biome with no config', () => {
    const files = { 'package.json': { devDependencies: { '@biomejs/biome': '^2.0.0' } } };
    expectStillPassing(
      files,
      (at) => biome(at, 'check', '--write', '.'),
      (at) => biome(at, 'check', '.'),
    );
  });

  test('under ESLint with no rule that we break, where an unused disable comment is an error', () => {
    const config = "export default [{ linterOptions: { reportUnusedDisableDirectives: 'error' } }];\n";
    const lint = (at) => eslint(at, '.', '--max-warnings', '0');
    expectStillPassing({ 'eslint.config.mjs': config }, lint, lint);
  });

  test("under ESLint with a parser that, like typescript-eslint's, rejects files outside its project", () => {
    const config = `import { ok } from 'node:assert';

const parse = (_text, { filePath }) => {
  ok(/(?:index\\.js|config\\.mjs)$/.test(filePath), 'not in the project');
  const at = { line: 1, column: 0 };
  return { type: 'Program', body: [], tokens: [], comments: [], range: [0, 0], loc: { start: at, end: at } };
};

export default [
  { languageOptions: { parser: { parse }, parserOptions: { project: './tsconfig.json' } } },
];
`;
    const lint = (at) => eslint(at, '.', '--max-warnings', '0');
    const dir = expectStillPassing({ 'eslint.config.mjs': config }, lint, lint);
    expect(read(dir, 'eslint.config.mjs')).toContain("\n  { ignores: ['.agent-harness/'] },\n");
  });
});

describe('what is added', () => {
  const OURS = [
    { path: '.agent-harness/hook.cjs' },
    { path: 'app/[shop]/.claude/settings.json' },
    { path: 'CLAUDE.md' },
  ];
  const added = (dir) => formatterFiles(OURS, { view: projectView(dir) });

  test('is nothing in a project with none of the tools, or with ESLint that needs no types', () => {
    expect(added(folder({ 'package.json': {}, 'eslint.config.js': 'export default [\n];\n' }))).toEqual([]);
  });

  test.skipIf(process.platform === 'win32')('names the file that a link leads to, and takes brackets literally', () => {
    const dir = folder({ '.prettierrc': '{}', 'docs/agents.md': '' });
    symlinkSync('docs/agents.md', join(dir, 'CLAUDE.md'));
    expect(added(dir)[0].text).toBe(
      '/.agent-harness/\n/CLAUDE.md\n/app/\\[shop\\]/.claude/settings.json\n/docs/agents.md\n',
    );
  });

  test("goes into the ignore file that Prettier's script names too, but never into .gitignore", () => {
    const scripts = { a: 'prettier --ignore-path .lintignore -c .', b: 'prettier -c . --ignore-path .gitignore' };
    const dir = folder({ 'package.json': { scripts }, '.lintignore': '', '.gitignore': '' });
    expect(added(dir).map(({ path }) => path)).toEqual(['.prettierignore', '.lintignore']);
  });

  test.each([
    ['its dependency', { 'biome.json': {}, 'package.json': { devDependencies: { '@biomejs/biome': '^1.9.4' } } }],
    ['its schema', { 'biome.jsonc': { $schema: 'https://biomejs.dev/schemas/1.9.4/schema.json' } }],
    ['its keys', { 'biome.json': { organizeImports: { enabled: true } } }],
  ])("has Biome 1's keys where %s shows that version", (_sign, files) => {
    expect(Object.keys(added(folder(files))[0].entries[0].value)).toEqual([
      'include',
      'formatter',
      'linter',
      'organizeImports',
    ]);
  });

  test('is a tsconfig in our own folder where a typed ESLint config has no list to add to', () => {
    const config = 'export default shared({ parserOptions: { projectService: true } });\n';
    expect(added(folder({ 'eslint.config.js': config }))).toMatchObject([{ path: '.agent-harness/tsconfig.json' }]);
  });
});
