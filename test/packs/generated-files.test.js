import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { load } from 'js-yaml';
import { parse } from 'smol-toml';
import { beforeAll, describe, expect, test } from 'vitest';
import { folder, harness, installer, read, readJson, tree } from '../support/project.js';
import { MONOREPO, STACKS } from '../support/stacks.js';

const PROFILE = '.claude/rules/project-collaboration-profile.md';
const EVERYTHING = ['--agents', 'claude,codex,gemini,opencode', '--with', 'routing,workflows,hud'];

function install(files, flags = []) {
  const dir = folder(files);
  const run = installer(dir, ['--yes', ...flags]);
  expect(run.code, run.output).toBe(0);
  return { dir, ...run };
}

test.each([...Object.keys(STACKS), 'no stack'])('the profile of %s has no blank to fill in', (id) => {
  const { dir } = install(STACKS[id]);
  const sections = read(dir, PROFILE).split(/^## /m).slice(1);
  expect(sections).toHaveLength(6);
  for (const section of sections) expect(section).toMatch(/\n\n\S.{8}/);
  expect(sections.join('')).not.toMatch(/TODO|undefined|\{\{|: *$/m);
  expect(read(dir, PROFILE).includes('```sh verify')).toBe(id in STACKS);
});

test('with no check command, the summary shows how to add one', () => {
  expect(install({}).output).toMatch(/No check command[\s\S]*```sh verify/);
});

test('a monorepo gets one profile, with fences, checklists and settings for each app', () => {
  const { dir } = install(MONOREPO);
  expect(read(dir, PROFILE)).toMatch(/```sh verify apps\/api\/\*\*\n(.*\n)*cd apps\/api && uv run pytest\n/);
  const { paths } = load(read(dir, '.claude/rules/nextjs-checklist.md').split('---')[1]);
  expect(paths.length).toBeGreaterThan(0);
  for (const glob of paths) expect(glob).toMatch(/^apps\/web\//);
  const [script] = readJson(dir, 'apps/web/.claude/settings.json').hooks.PreToolUse[0].hooks[0].args;
  expect(existsSync(script.replace('${CLAUDE_PROJECT_DIR}', join(dir, 'apps/web')))).toBe(true);
});

test('a workspace package with checks of its own gets settings too', () => {
  const { dir, output } = install({
    'package.json': { name: 'shop', workspaces: ['frontend'] },
    'frontend/package.json': { name: 'frontend', scripts: { test: 'vitest run' } },
  });
  expect(readJson(dir, 'frontend/.claude/settings.json').permissions.deny).toContain('Read(**/.env)');
  expect(output).toContain('the root or in frontend');
});

test("our exceptions come before the user's deny rules, so they narrow none of them", () => {
  const { dir } = install({ '.claude/settings.json': { permissions: { deny: ['Read(**/private/**)'] } } });
  expect(readJson(dir, '.claude/settings.json').permissions.deny.at(-1)).toBe('Read(**/private/**)');
});

test("Codex's profile allows no more than the project's own sandbox setting", () => {
  const { dir } = install({ '.codex/config.toml': 'sandbox_mode = "read-only"\n' });
  expect(parse(read(dir, '.codex/config.toml')).permissions.harness.extends).toBe(':read-only');
});

describe('with every pack and client', () => {
  let dir;
  let texts;
  beforeAll(() => {
    ({ dir } = install(STACKS.nextjs, EVERYTHING));
    const isOurText = (path) =>
      /\.(md|toml|json|rules)$/.test(path) && !(path in STACKS.nextjs) && !path.endsWith('lock.json');
    texts = Object.keys(tree(dir))
      .filter(isOurText)
      .map((path) => [path, read(dir, path)]);
  });

  test('all frontmatter, TOML and JSON is valid', () => {
    for (const [path, text] of texts) {
      if (path.endsWith('.toml')) expect(parse(text), path).toBeTypeOf('object');
      if (path.endsWith('.json')) expect(JSON.parse(text), path).toBeTypeOf('object');
      if (/\/(skills|agents)\/.*\.md$/.test(path)) expect(load(text.split(/^---$/m)[1]).description, path).toBeTruthy();
    }
  });

  test('each runtime command and flag that the text names exists', () => {
    const usage = harness(dir, ['--help']).stdout;
    const calls = texts.flatMap(([path, text]) =>
      [...text.matchAll(/(?:harness\.cjs|`harness) ([a-z]+)([^`\n]*)/g)].map(([, name, rest]) => ({
        path,
        name,
        rest,
      })),
    );
    expect(calls.length).toBeGreaterThan(50);
    for (const { path, name, rest } of calls) {
      const forms = usage.split('\n\n').find((part) => part.trimStart().startsWith(name));
      expect(forms, `${path}: ${name}`).toBeDefined();
      for (const flag of rest.match(/(?<= )--[a-z-]+/g) ?? []) expect(forms, `${path}: ${name}`).toContain(flag);
    }
  });

  test('each of our files that the text names exists', () => {
    for (const [path, text] of texts) {
      for (const [, named] of text.matchAll(/`(\.(?:claude|agents|agent-harness)\/[\w./-]+\.\w+)`/g)) {
        if (!named.includes('/local/')) expect(existsSync(join(dir, named)), `${path}: ${named}`).toBe(true);
      }
    }
  });

  test('nothing holds an absolute path or fetches our name through npx', () => {
    for (const [path, text] of Object.entries(tree(dir))) {
      expect(text.includes(dir), path).toBe(false);
      expect(/npx (-\S+ )*create-agent-harness/.test(text), path).toBe(false);
    }
  });
});
