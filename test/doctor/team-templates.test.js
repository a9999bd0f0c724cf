import { existsSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'smol-toml';
import { beforeAll, describe, expect, test } from 'vitest';
import { folder, installer, read, readJson, tree, write } from '../support/project.js';

const within = (dir, files) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [`${dir}/${path}`, text]));
const project = (templates, files = {}) => folder({ ...within('team', templates), ...files });
const install = (dir, ...flags) => installer(dir, ['--yes', '--templates', 'team', ...flags]);
const SKILL = '---\nname: release\ndescription: Cuts a release.\n---\n\nRun `{{harness}} gate`.\n';

describe("a team's templates", () => {
  let dir;
  beforeAll(() => {
    dir = project(
      {
        '.claude/rules/team.md.hbs': '\uFEFF# {{name}}\r\n{{#each verify}}\r\n- {{this}}\r\n{{/each}}\r\n',
        '.claude/rules/handoff-protocol.md.hbs': 'Our own protocol.',
        '.claude/rules/cross-agent-harness.md.hbs': '{{builtIn}}\n- Never touch billing/.\n',
        '.claude/rules/project-collaboration-profile.md.hbs': '# Team profile\n',
        '.claude/skills/release/SKILL.md.hbs': SKILL,
        '.claude/agents/gemini-researcher.md.hbs': '',
        '.claude/rules/gemini.md.hbs': '{{#if agents.gemini}}For Gemini.{{/if}}\n',
        '.claude/settings.json.hbs': '{ "env": { "APP": {{json name}} }, "permissions": { "deny": ["Bash(rm *)"] } }',
        '.codex/config.toml.hbs': 'model_reasoning_effort = "high"\n',
        '.github/workflows/gate.yml.hbs': 'run: {{harness}} gate --ref ${{ github.sha }} && echo \\{{done}}\n',
        'docs/facts.json.hbs': '[{{json agents}}{{#each stacks}}, {{json id}}, {{json ../harness}}{{/each}}]',
        'docs/plain.md': 'Stays {{as}} typed.\n',
        'README.md': 'About these templates.\n',
        '.git/HEAD': 'ref: refs/heads/main\n',
      },
      { 'package.json': { name: 'shop', scripts: { test: 'node --test' } } },
    );
    expect(install(dir, '--name', 'R&D "x" {{y}}')).toMatchObject({ code: 0 });
  });

  test('add files, rendered with the variables and without escaping', () => {
    expect(read(dir, '.claude/rules/team.md')).toBe('# R&D "x" {{y}}\n- npm test\n');
    expect(readJson(dir, 'docs/facts.json')).toEqual([
      { claude: true, codex: true, gemini: false, opencode: false },
      'node',
      'node .agent-harness/harness.cjs',
    ]);
  });

  test('replace ours, which keep their kind', () => {
    expect(read(dir, '.claude/rules/handoff-protocol.md')).toBe('Our own protocol.\n');
    expect(read(dir, '.claude/rules/project-collaboration-profile.md')).toBe('# Team profile\n');
    const { files } = readJson(dir, '.agent-harness/lock.json');
    expect(files['.claude/rules/project-collaboration-profile.md'].kind).toBe('seed');
  });

  test('give every client their working agreement and their skills', () => {
    for (const path of ['.claude/rules/cross-agent-harness.md', 'AGENTS.md']) {
      expect(read(dir, path)).toMatch(/Working agreement[\s\S]*Never touch billing/);
    }
    for (const skills of ['.claude/skills', '.agents/skills']) {
      expect(read(dir, `${skills}/release/SKILL.md`)).toContain('node .agent-harness/harness.cjs gate');
    }
  });

  test('add to shared JSON and TOML, and leave our wiring in place', () => {
    const settings = readJson(dir, '.claude/settings.json');
    expect(settings.env).toEqual({ APP: 'R&D "x" {{y}}' });
    expect(settings.permissions.deny).toEqual(expect.arrayContaining(['Bash(rm *)', 'Read(**/.env)']));
    expect(settings.hooks.PreToolUse).toHaveLength(1);
    expect(parse(read(dir, '.codex/config.toml'))).toMatchObject({
      model_reasoning_effort: 'high',
      default_permissions: 'harness',
    });
  });

  test('keep GitHub expressions, escaped braces and files without .hbs as typed', () => {
    expect(read(dir, '.github/workflows/gate.yml')).toMatch(
      /gate --ref \$\{\{ github\.sha \}\} && echo \{\{done\}\}\n$/,
    );
    expect(read(dir, 'docs/plain.md')).toBe('Stays {{as}} typed.\n');
  });

  test("leave out what renders to nothing, and the folder's own README and .git", () => {
    const paths = ['.claude/agents/gemini-researcher.md', '.claude/rules/gemini.md', 'README.md', '.git'];
    expect(paths.filter((path) => existsSync(join(dir, path)))).toEqual([]);
  });
});

test('the folder is remembered, may lie outside the project, and its changes merge with edits', () => {
  const rule = (first, last) => `${first}\n\nTwo.\n\nThree.\n\n${last}\n`;
  const templates = folder({ '.claude/rules/team.md.hbs': rule('One.', 'Four.'), '.claude/rules/old.md': 'Old.\n' });
  const dir = folder();
  installer(dir, ['--yes', '--templates', templates]);
  expect(read(dir, '.agent-harness/config.json')).not.toContain(JSON.stringify(templates));

  write(dir, { '.claude/rules/team.md': rule('Mine.', 'Four.') });
  write(templates, { '.claude/rules/team.md.hbs': rule('One.', 'Newer.') });
  rmSync(join(templates, '.claude/rules/old.md'));
  expect(installer(dir, ['--yes'])).toMatchObject({ code: 0 });
  expect(read(dir, '.claude/rules/team.md')).toBe(rule('Mine.', 'Newer.'));
  expect(existsSync(join(dir, '.claude/rules/old.md'))).toBe(false);
});

test("a CLAUDE.md from a template keeps the project's AGENTS.md loaded", () => {
  const dir = project({ 'CLAUDE.md.hbs': 'For Claude Code.\n' }, { 'AGENTS.md': 'Keep prices in cents.\n' });
  install(dir);
  expect(read(dir, 'CLAUDE.md')).toContain('@AGENTS.md\n\nFor Claude Code.\n');
  expect(installer(dir, ['--check'])).toMatchObject({ code: 0 });
});

test("doctor does not run a team's hook, even one that starts our runtime", () => {
  const hooks = [{ type: 'command', command: '{{harness}} status > ran-by-doctor' }];
  const dir = project({ '.claude/settings.json.hbs': { hooks: { Stop: [{ hooks }] } } });
  install(dir);
  expect(installer(dir, ['doctor'])).toMatchObject({ code: 0 });
  expect(existsSync(join(dir, 'ran-by-doctor'))).toBe(false);
});

describe('refused with nothing written', () => {
  function expectRefusal(dir, message) {
    const before = tree(dir);
    const { code, stderr } = install(dir);
    expect(stderr).toMatch(message);
    expect(code).toBe(2);
    expect(tree(dir)).toEqual(before);
  }

  test.each([
    ['a.md.hbs', 'One\n{{#if name}}\n{{/each}}\n', /team\/a\.md\.hbs:2: .*each/],
    ['a.md.hbs', 'One\nTwo {{name\n', /team\/a\.md\.hbs:2: /],
    ['a.md.hbs', 'One\n\n{{nmae}}\n', /team\/a\.md\.hbs:3: .*"nmae"/],
    ['.claude/settings.json.hbs', '{\n  "a": {{name}} }\n', /team\/\.claude\/settings\.json\.hbs:2: /],
    ['a.md.hbs', 'One\n{{#if agents.gemnii}}x{{/if}}\n', /team\/a\.md\.hbs:2: .*"gemnii"/],
    ['a.md.hbs', 'One\n{{> header}}\n', /team\/a\.md\.hbs:2: .*"header"/],
    ['logo.png', Buffer.from([0x89, 0xff, 0]), /team\/logo\.png is not UTF-8/],
    ['.git/hooks/pre-commit.hbs', 'x', /git's own/],
    ['...hbs', 'x', /not a path inside the project/],
    ['.agent-harness/lock.json.hbs', 'x', /needs for itself/],
    ['.agent-harness/Config.json', 'x', /needs for itself/],
    ['.agent-harness/hook.cjs.hbs', 'x', /needs for itself/],
    ['.agent-harness/policy.json.hbs', 'x', /needs for itself/],
    ['team/more.md', 'x', /inside the templates folder/],
  ])('the template %s (case %#)', (name, source, message) => expectRefusal(project({ [name]: source }), message));

  test.skipIf(process.platform === 'win32').each([
    ['.GIT./config', /git's own/],
    ['..\\out.md.hbs', /not a path inside the project/],
  ])('the template %s, whose name Windows would read otherwise', (name, message) =>
    expectRefusal(project({ [name]: 'x' }), message),
  );

  test('a missing folder', () => expectRefusal(folder(), /team does not exist/));

  test('a target that a link takes out of the project', () => {
    const dir = project({ 'docs/a.md': 'x' });
    const outside = folder();
    symlinkSync(outside, join(dir, 'docs'), 'junction');
    expectRefusal(dir, /team\/docs\/a\.md would write/);
    expect(tree(outside)).toEqual({});
  });

  test.skipIf(process.platform === 'win32')('a template that is a link to a file elsewhere', () => {
    const dir = project({ 'a.md': 'x' }, { '.env': 'KEY=1\n' });
    symlinkSync('../.env', join(dir, 'team/notes.md'));
    expectRefusal(dir, /team\/notes\.md is a link that leaves/);
  });
});
