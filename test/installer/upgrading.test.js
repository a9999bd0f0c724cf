import { chmodSync, existsSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { CHECKOUT, folder, installer, node, read, readJson, tree, write } from '../support/project.js';
import {
  build,
  CONFIG,
  EVERYTHING,
  edit,
  editJson,
  LOCK,
  LOG,
  PROFILE,
  paths,
  REVIEWER,
  refusal,
  run,
  SETTINGS,
} from './runs.js';

const PROTOCOL = '.claude/rules/handoff-protocol.md';

function project(files = {}, flags = []) {
  const dir = folder(files);
  run(dir, flags);
  return dir;
}

describe('a re-run', () => {
  test('that adds an agent leaves an edited profile and log byte-identical', () => {
    const dir = project();
    const edited = { [PROFILE]: `${read(dir, PROFILE)}\r\nOur rule.`, [LOG]: `${read(dir, LOG)}A note.\n` };
    write(dir, edited);
    expect(paths(run(dir, ['--agents', 'claude,codex,gemini']).changes)).toContain('.gemini/settings.json');
    expect([read(dir, PROFILE), read(dir, LOG)]).toEqual(Object.values(edited));
  });

  test('with only --yes remembers the options', () => {
    const flags = ['--name', 'Shop', '--agents', 'Claude', '--with', 'hud', '--without', 'team', '--preset', 'nextjs'];
    const dir = project({}, flags);
    expect(run(dir, ['--yes'])).toMatchObject({
      changes: [],
      name: 'Shop',
      agents: ['claude'],
      packs: ['core', 'hud'],
    });
    expect(readJson(dir, CONFIG).presets).toEqual(['nextjs']);
  });

  test("changes only the config's value that a flag names", () => {
    const config = '{\r\n\t"packs": ["team", "core"],\r\n\t"hooks": {"gate":false},\r\n\t"name": "Shop"\r\n}';
    const dir = project({ [CONFIG]: config });
    expect(read(dir, CONFIG)).toBe(config);
    run(dir, ['--with', 'hud']);
    expect(read(dir, CONFIG)).toBe(config.replace('"core"', '"core", "hud"'));
  });

  test('leaves a deleted agent, deny rule, block and log deleted, and restores each alone', () => {
    const dir = project({ 'AGENTS.md': '# Mine\n' });
    const whole = tree(dir);
    for (const path of [REVIEWER, LOG]) rmSync(join(dir, path));
    edit(dir, SETTINGS, (text) => text.replace(/ *"Read\(\*\*\/\.env\.\*\)",\n/, ''));
    write(dir, { 'AGENTS.md': '# Mine\n' });

    const report = run(dir);
    expect(report.changes).toEqual([]);
    expect(paths(report.deleted).sort()).toEqual([REVIEWER, SETTINGS, 'AGENTS.md', LOG]);
    run(dir, ['--check']);
    for (const { path } of report.deleted) expect(paths(run(dir, ['--restore', path]).changes)).toEqual([path]);
    expect(tree(dir)).toEqual(whole);
  });

  test('keeps and reports an edited file of ours', () => {
    const dir = project();
    edit(dir, PROTOCOL, (text) => `${text}My rule.\n`);
    expect(run(dir, ['--check'])).toMatchObject({ changes: [], kept: [{ path: PROTOCOL }] });
  });

  test('backs up a generated file that was edited before it replaces it', () => {
    const dir = project();
    edit(dir, '.agent-harness/hook.cjs', (text) => `${text}// mine\n`);
    const { backup } = run(dir);
    expect(read(dir, '.agent-harness/hook.cjs')).not.toContain('// mine');
    expect(read(dir, `${backup}/.agent-harness/hook.cjs`)).toContain('// mine');
  });

  test.each([
    ['the end marker is gone', (text) => text.replace('<!-- agent-harness:end -->', 'My text.')],
    ['the start marker is gone', (text) => text.replace('<!-- agent-harness:start -->', 'My text.')],
    ['the block is there twice', (text) => text + text],
  ])('refuses with file and line where %s', (_, damage) => {
    const dir = project({ 'AGENTS.md': '# Mine\n' });
    edit(dir, 'AGENTS.md', damage);
    for (const args of [[], ['--force'], ['remove']]) {
      expect(refusal(dir, args)).toMatch(/AGENTS\.md:\d+: the markers are damaged/);
    }
  });

  test.each([{ version: 2 }, { installer: '99.0.0' }])('refuses a lock with %j', (newer) => {
    const dir = project();
    editJson(dir, LOCK, (lock) => Object.assign(lock, newer));
    for (const args of [[], ['--force'], ['remove']]) expect(refusal(dir, args)).toContain('newer');
  });

  test('names a merge conflict in the lock', () => {
    const dir = project();
    edit(dir, LOCK, (text) => `<<<<<<< HEAD\n${text}`);
    expect(refusal(dir)).toContain(`${LOCK} is damaged by a merge conflict`);
  });

  test.skipIf(process.platform === 'win32')("keeps a private file's backup private", () => {
    const dir = project();
    edit(dir, PROFILE, () => 'Mine.\n');
    chmodSync(join(dir, PROFILE), 0o600);
    expect(statSync(join(dir, run(dir, ['--force']).backup, PROFILE)).mode & 0o777).toBe(0o600);
  });

  test('after the lock was lost doubles nothing', () => {
    const dir = project({}, EVERYTHING);
    rmSync(join(dir, LOCK));
    expect(paths(run(dir).changes)).toEqual([LOCK]);
  });
});

test('--force reinstalls all but the notes, after a backup of everything that it replaces', () => {
  const dir = project({ 'AGENTS.md': '# Mine\n' });
  const whole = tree(dir);
  const note = { '.agent-harness/notes/conventions.md': 'Our conventions.\n' };
  const edited = {
    [PROFILE]: 'Our profile.\n',
    [LOG]: 'Our log.\n',
    [PROTOCOL]: 'Our protocol.\n',
    'AGENTS.md': read(dir, 'AGENTS.md').replace('Working agreement', 'Our agreement'),
  };
  write(dir, { ...edited, ...note });
  rmSync(join(dir, REVIEWER));

  const backup = /backed up in (\S+)/.exec(installer(dir, ['--force']).stdout)[1];
  expect(tree(dir)).toMatchObject({ ...whole, ...note });
  expect(tree(join(dir, backup))).toMatchObject(edited);
});

test.each([
  [
    'Prettier',
    [
      'prettier/bin/prettier.cjs',
      '--write',
      '--use-tabs',
      '--prose-wrap=always',
      '--print-width=50',
      '--single-quote',
      '.',
    ],
  ],
  ['Biome', ['@biomejs/biome/bin/biome', 'format', '--write', '.']],
])('running %s over our files does not count as editing them', (_, [program, ...args]) => {
  const dir = project({}, EVERYTHING);
  const before = tree(dir);
  const { code, output } = node(dir, [join(CHECKOUT, 'node_modules', program), ...args]);
  expect(code, output).toBe(0);
  expect(tree(dir)[LOCK]).not.toBe(before[LOCK]);
  expect(run(dir, ['--check']).changes).toEqual([]);
  expect(run(dir, ['remove']).kept).toEqual([]);
  expect(tree(dir)).toEqual({});
});

describe('between two real builds', () => {
  const shipped = (lines) => {
    const append = (text) => `${text}\n${lines.join('\n\n')}\n`;
    return { [PROTOCOL]: append, 'AGENTS.md': append, [REVIEWER]: append };
  };
  let older;
  let newer;
  beforeAll(() => {
    older = { program: build('1.9.0', shipped(['First rule.', 'Second rule.', 'Third rule.'])) };
    newer = { program: build('1.10.0', shipped(['First rule.', 'Second rule.', 'Third rule, improved.'])) };
  });

  function onOlder(change = (text) => text) {
    const dir = folder({ 'AGENTS.md': '# Mine\n' });
    run(dir, [], older);
    for (const path of [PROTOCOL, 'AGENTS.md']) edit(dir, path, change);
    return dir;
  }
  const clashing = (text) => text.replace('First rule.', 'My first rule.').replace('Third rule.', 'My third rule.');

  test('an unedited install becomes the same as a new one, and the older installer is then refused', () => {
    const [dir, fresh] = [onOlder(), folder({ 'AGENTS.md': '# Mine\n' })];
    run(dir, ['--check'], { ...newer, code: 1 });
    run(dir, [], newer);
    run(fresh, [], newer);
    expect(tree(dir)).toEqual(tree(fresh));
    expect(run(dir, [], { ...older, code: 2 }).error).toContain('newer');
  });

  test("the user's edit and the new template's both end up in the file, in its own line endings", () => {
    const dir = onOlder((text) => text.replace('First rule.', 'My first rule.').replaceAll('\n', '\r\n'));
    run(dir, [], newer);
    for (const path of [PROTOCOL, 'AGENTS.md']) {
      expect(read(dir, path)).toContain('My first rule.\r\n\r\nSecond rule.\r\n\r\nThird rule, improved.\r\n');
    }
  });

  test('a conflict leaves the file, shows both sides on every run, and lets the rest upgrade', () => {
    const dir = onOlder(clashing);
    const mine = [read(dir, PROTOCOL), read(dir, 'AGENTS.md')];
    for (const args of [[], [], ['--check'], ['--dry-run']]) {
      const { code, stdout } = node(dir, [newer.program, ...args]);
      expect(code).toBe(1);
      expect(stdout).toMatch(/Conflict in AGENTS\.md[\s\S]*< My third rule\.\n.*\n.*> Third rule, improved\./);
    }
    expect([read(dir, PROTOCOL), read(dir, 'AGENTS.md')]).toEqual(mine);
    expect(read(dir, REVIEWER)).toContain('Third rule, improved.');
    for (const { path, clashes } of run(dir, [], { ...newer, code: 1 }).conflicts) {
      expect(read(dir, path).split('\n')[clashes[0].line - 1]).toBe('My third rule.');
    }
  });

  test('conflicts are settled one file at a time', () => {
    const dir = onOlder(clashing);
    const mine = [read(dir, 'AGENTS.md'), read(dir, PROTOCOL)];
    expect(paths(run(dir, ['--keep-mine', 'AGENTS.md'], { ...newer, code: 1 }).conflicts)).toEqual([PROTOCOL]);
    const { backup } = run(dir, ['--take-new', `.\\${PROTOCOL.replaceAll('/', '\\')}`], newer);
    expect([read(dir, 'AGENTS.md'), read(dir, `${backup}/${PROTOCOL}`)]).toEqual(mine);
    expect(read(dir, PROTOCOL)).toContain('My first rule.\n\nSecond rule.\n\nThird rule, improved.\n');
    run(dir, ['--check'], newer);
  });

  test('a conflict is also settled by editing the line to match', () => {
    const dir = onOlder(clashing);
    run(dir, [], { ...newer, code: 1 });
    for (const path of [PROTOCOL, 'AGENTS.md'])
      edit(dir, path, (text) => text.replace('My third rule.', 'Third rule, improved.'));
    expect(paths(run(dir, [], newer).changes)).toEqual([LOCK]);
  });

  test('a deleted file stays deleted although its template changed', () => {
    const dir = onOlder();
    rmSync(join(dir, REVIEWER));
    run(dir, [], newer);
    expect(existsSync(join(dir, REVIEWER))).toBe(false);
  });
});

describe("where our hook's command has changed", () => {
  function withOlderHooks() {
    const dir = project();
    const current = readJson(dir, SETTINGS);
    for (const path of [SETTINGS, LOCK])
      edit(dir, path, (text) => text.replaceAll('"command": "node"', '"command": "nodejs"'));
    expect(readJson(dir, SETTINGS)).not.toEqual(current);
    return { dir, current };
  }

  test('there is one entry, not two', () => {
    const { dir, current } = withOlderHooks();
    run(dir);
    expect(readJson(dir, SETTINGS)).toEqual(current);
  });

  test("the user's own timeout stays in it", () => {
    const { dir, current } = withOlderHooks();
    editJson(dir, SETTINGS, ({ hooks }) => Object.assign(hooks.PreToolUse[0].hooks[0], { timeout: 5 }));
    run(dir);
    current.hooks.PreToolUse[0].hooks[0].timeout = 5;
    expect(readJson(dir, SETTINGS)).toEqual(current);
  });

  test('a command that the user changed too is a conflict', () => {
    const { dir, current } = withOlderHooks();
    editJson(dir, SETTINGS, ({ hooks }) => Object.assign(hooks.PreToolUse[0].hooks[0], { command: 'bun' }));
    expect(paths(run(dir, [], { code: 1 }).conflicts)).toEqual([SETTINGS]);
    expect(readJson(dir, SETTINGS).hooks.PreToolUse).toMatchObject([{ hooks: [{ command: 'bun' }] }]);
    run(dir, ['--take-new', SETTINGS]);
    expect(readJson(dir, SETTINGS)).toEqual(current);
  });

  test('a merge that left the old entry beside the new ends with one', () => {
    const { dir, current } = withOlderHooks();
    editJson(dir, SETTINGS, ({ hooks }) => hooks.PreToolUse.push(...current.hooks.PreToolUse));
    run(dir);
    expect(readJson(dir, SETTINGS)).toEqual(current);
  });
});
