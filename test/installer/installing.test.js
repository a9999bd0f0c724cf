import { chmodSync, existsSync, mkdirSync, readFileSync, statSync } from 'node:fs';
import { join, parse } from 'node:path';
import { load } from 'js-yaml';
import { parse as parseToml } from 'smol-toml';
import { describe, expect, test } from 'vitest';
import { commit, folder, git, installer, read, readJson, repository, tree, write } from '../support/project.js';
import {
  blocksIn,
  CONFIG,
  EVERYTHING,
  edit,
  LOCK,
  link,
  PROFILE,
  paths,
  REVIEWER,
  refusal,
  run,
  SETTINGS,
  start,
} from './runs.js';

const onPosix = test.skipIf(process.platform === 'win32');

describe('settings.json', () => {
  test("the user's hooks, model and unknown key survive in order and layout", () => {
    const sample = folder();
    run(sample, EVERYTHING);
    const events = Object.keys(readJson(sample, SETTINGS).hooks);
    const theirs = { hooks: [{ type: 'command', command: 'echo mine' }] };
    const settings = { zebra: 1, hooks: Object.fromEntries(events.map((event) => [event, [theirs]])), model: 'opus' };
    const original = `${JSON.stringify(settings, null, '\t').replace('1,', '1.0,')}\n`;
    const dir = folder({ [SETTINGS]: original });
    run(dir, EVERYTHING);

    const after = readJson(dir, SETTINGS);
    expect(Object.keys(after).slice(0, 3)).toEqual(['zebra', 'hooks', 'model']);
    for (const event of events)
      expect(after.hooks[event]).toEqual([theirs, readJson(sample, SETTINGS).hooks[event][0]]);
    expect(read(dir, SETTINGS)).toContain('\t"zebra": 1.0,\n');
    expect(read(dir, SETTINGS)).not.toMatch(/^\t* /m);
    run(dir, ['remove']);
    expect(read(dir, SETTINGS)).toBe(original);
  });

  test.each(['', '\n', '\uFEFF', '\uFEFF{\r\n  "model": "opus"\r\n}\r\n'])(
    '%j takes our entries and comes back',
    (text) => {
      const dir = folder({ [SETTINGS]: text });
      run(dir);
      expect(readJson(dir, SETTINGS).permissions.deny).toContain('Read(**/.env)');
      expect(read(dir, SETTINGS).startsWith('\uFEFF')).toBe(text.startsWith('\uFEFF'));
      run(dir, ['remove']);
      expect(read(dir, SETTINGS)).toBe(text);
    },
  );

  test.each([
    ['a comment', '{\n  // mine\n  "model": "opus"\n}\n', 2],
    ['a trailing comma', '{\n  "a": 1,\n  "model": "opus",\n}\n', 3],
    ['cut off', '{\n  "permissions": {\n    "deny": [\n', 3],
    ['"permissions.deny" must be an array', '{\n  "permissions": {\n    "deny": "Read(x)"\n  }\n}\n', 3],
    ['"hooks" must be an object', '{\n  "hooks": null\n}\n', 2],
    ['"hooks" is set twice', '{\n  "hooks": {},\n  "hooks": {}\n}\n', 3],
    ['not an object', '[]\n', 1],
    ['levels deep', `{"a":${'['.repeat(50_000)}`, 1],
  ])('is refused with file and line: %s', (cause, text, line) => {
    const message = refusal(folder({ [SETTINGS]: text }));
    expect(message).toContain(`${SETTINGS}:${line}:`);
    expect(message).toContain(cause);
  });

  test.each([
    [SETTINGS, { disableAllHooks: true }, 'runs none of our hooks'],
    [SETTINGS, { model: 3 }, 'drops the whole file'],
    ['.codex/config.toml', '[features]\nhooks = false\n', 'runs none of our hooks'],
  ])('the summary says where %s with %j leaves the install inert', (path, content, words) => {
    expect(run(folder({ [path]: content })).userSteps[0]).toContain(words);
  });

  onPosix('keeps its mode', () => {
    const dir = folder({ [SETTINGS]: '{}\n' });
    chmodSync(join(dir, SETTINGS), 0o600);
    run(dir);
    expect(statSync(join(dir, SETTINGS)).mode & 0o777).toBe(0o600);
  });
});

describe('instruction files', () => {
  const FILES = ['CLAUDE.md', 'AGENTS.md', 'GEMINI.md'];

  test.each(['# Mine\r\n\r\nUse tabs.\r\n', '# Mine\n\nUse tabs.', '\uFEFF# Mine\r\nUse tabs.'])(
    '%j keeps its bytes, and gets one block in its own line endings',
    (text) => {
      const dir = folder(Object.fromEntries(FILES.map((file) => [file, text])));
      run(dir, EVERYTHING);
      run(dir, ['--check']);
      for (const file of FILES) {
        expect(read(dir, file).startsWith(text)).toBe(true);
        expect(blocksIn(read(dir, file))).toBe(1);
        expect(read(dir, file)).not.toMatch(text.includes('\r') ? /[^\r]\n/ : /\r/);
      }
    },
  );

  test('where only AGENTS.md exists, no CLAUDE.md appears to stop Claude Code from loading it', () => {
    const dir = folder({ 'AGENTS.md': '# Mine\n' });
    run(dir);
    expect(existsSync(join(dir, 'CLAUDE.md'))).toBe(false);
    expect(blocksIn(read(dir, 'AGENTS.md'))).toBe(1);
  });

  onPosix.each([
    ['CLAUDE.md', 'AGENTS.md'],
    ['AGENTS.md', 'CLAUDE.md'],
  ])('%s stays a link to %s, with one block and no self-import', (from, to) => {
    const dir = folder({ [to]: '# Mine\n' });
    link(dir, from, to);
    const before = tree(dir);
    run(dir, EVERYTHING);
    run(dir, ['--check']);
    expect(tree(dir)[from]).toBe(`-> ${to}`);
    expect(blocksIn(read(dir, to))).toBe(1);
    expect(read(dir, to)).not.toMatch(/@(?:\.\/)?(?:AGENTS|CLAUDE)\.md/);
    run(dir, ['remove']);
    expect(tree(dir)).toEqual(before);
  });

  test(".claude/CLAUDE.md is used in place, and another tool's block is untouched", () => {
    const text = '# Mine\n\n<!-- other-tool:start -->\nTheirs.\n<!-- other-tool:end -->\n';
    const dir = folder({ '.claude/CLAUDE.md': text });
    run(dir);
    expect(existsSync(join(dir, 'CLAUDE.md'))).toBe(false);
    expect(read(dir, '.claude/CLAUDE.md').startsWith(text)).toBe(true);
    expect(blocksIn(read(dir, '.claude/CLAUDE.md'))).toBe(1);
  });

  test('the block stays out of a code fence that the file leaves open', () => {
    const dir = folder({ 'AGENTS.md': '```sh\nmake\n' });
    run(dir);
    expect(read(dir, 'AGENTS.md')).toMatch(/agent-harness:end -->\n\n```sh\nmake\n$/);
  });

  const KIB_32 = 32 * 1024;
  const large = `${'한글 rule'.padEnd(59, '.')}\n`.repeat(504);
  const blockEnd = (dir) => readFileSync(join(dir, 'AGENTS.md')).indexOf('agent-harness:end');

  test("in an AGENTS.md of 31.5 KiB the block is within Codex's limit, and what it pushes out is reported", () => {
    expect(Buffer.byteLength(large)).toBe(31.5 * 1024);
    const dir = folder({ 'AGENTS.md': large });
    const { notices } = run(dir);
    const over = statSync(join(dir, 'AGENTS.md')).size - KIB_32;
    expect(blockEnd(dir)).toBeLessThan(KIB_32);
    expect(notices.join('\n')).toMatch(new RegExp(`AGENTS\\.md: .*32 KiB.* last ${over} bytes`));
    run(dir, ['remove']);
    expect(read(dir, 'AGENTS.md')).toBe(large);
  });

  test('a block that the growing file has pushed past the limit moves to the top', () => {
    const dir = folder({ 'AGENTS.md': '# Mine\n' });
    run(dir);
    edit(dir, 'AGENTS.md', (text) => large + text);
    run(dir);
    expect(blockEnd(dir)).toBeLessThan(KIB_32);
    run(dir, ['remove']);
    expect(read(dir, 'AGENTS.md')).toBe(`${large}# Mine\n`);
  });

  test.each([
    ['Latin-1', Buffer.from('# Caf\xe9\n', 'latin1')],
    ['UTF-16', Buffer.from('# Mine\n', 'utf16le')],
  ])('one in %s is refused by name', (_, bytes) => {
    expect(refusal(folder({ 'AGENTS.md': bytes }))).toContain('AGENTS.md is not UTF-8');
  });
});

describe.skipIf(process.platform === 'win32')('links', () => {
  test('linked folders inside the project stay links, and a file that two paths share is written once', () => {
    const dir = folder({ '.claude/keep': '', '.agents/skills/mine/SKILL.md': 'Mine.\n' });
    mkdirSync(join(dir, 'agents'));
    link(dir, '.claude/agents', '../agents', 'dir');
    link(dir, '.claude/skills', '../.agents/skills', 'dir');
    const before = tree(dir);
    const written = paths(run(dir).changes);
    expect(written).toContain('agents/cross-reviewer.md');
    expect(written.filter((path) => path.endsWith('cross-review/SKILL.md'))).toHaveLength(1);
    run(dir, ['--check']);
    run(dir, ['remove']);
    expect(tree(dir)).toEqual(before);
  });

  test.each([
    ['AGENTS.md', 'shared.md'],
    ['AGENTS.md', 'missing.md'],
    ['.claude', '.'],
    ['.agent-harness', '.'],
  ])('%s, a link to %s outside the project, is refused by name', (path, target) => {
    const [dir, outside] = [folder(), folder({ 'shared.md': 'Shared.\n' })];
    link(dir, path, join(outside, target));
    expect(refusal(dir)).toMatch(new RegExp(`${path}\\S* leads outside`));
    expect(tree(outside)).toEqual({ 'shared.md': 'Shared.\n' });
  });
});

test("the user's own agent and skill under our names are kept and reported, until --take-new", () => {
  const own = { [REVIEWER]: 'My reviewer.\n', '.claude/skills/cross-review/SKILL.md': 'My skill.\n' };
  const dir = folder(own);
  expect(paths(run(dir).kept)).toEqual(Object.keys(own));
  expect(tree(dir)).toMatchObject(own);
  run(dir, ['--check']);

  const { backup } = run(dir, ['--take-new', Object.keys(own).join(',')]);
  expect(read(dir, REVIEWER)).toContain('verdict');
  expect(tree(join(dir, backup))).toMatchObject(own);
});

test.each([[[]], [['--local']]])(
  '.env.local, last in .gitignore with no newline, is still ignored after %j',
  (flags) => {
    const dir = repository({ '.gitignore': 'dist\n.env.local', '.env.local': 'KEY=1\n' });
    run(dir, flags);
    expect(git(dir, 'check-ignore', '.env.local')).toBe('.env.local');
  },
);

test('the summary says that teammates will not get a git-ignored .claude', () => {
  expect(installer(repository({ '.gitignore': '.claude\n' })).stdout).toMatch(
    /\(\.claude\/\), so teammates will not get/,
  );
  expect(installer(repository({ '.gitignore': 'dist\n' })).stdout).not.toContain('teammates will not');
});

test('the summary is short, and a later run does not repeat its advice', () => {
  const dir = folder({ 'AGENTS.md': '# Mine\n', 'package.json': { scripts: { test: 'vitest run' } } });
  const { stdout } = installer(dir);
  expect(stdout).toMatch(
    /create {2}\d+ files in \.claude\/.*update {2}AGENTS\.md.*Optional agents.*approve the hooks/s,
  );
  expect(stdout.split('\n').length).toBeLessThan(30);
  expect(installer(dir).stdout).toBe('Up to date: nothing to do.\n');
  expect(run(dir, ['--agents', 'claude,codex,gemini'])).toMatchObject({
    notices: [],
    userSteps: [expect.stringContaining('Gemini CLI')],
  });
});

test('an awkward name in an awkward folder appears literally, and all JSON, YAML and TOML is valid', () => {
  const name = 'R&D "x" {{y}}';
  const dir = repository({}, '내 프로젝트 one');
  run(dir, ['--name', name, ...EVERYTHING]);
  expect(read(dir, PROFILE)).toContain(name);
  expect(readJson(dir, CONFIG).name).toBe(name);
  for (const path of Object.keys(tree(dir)).filter((path) => !path.endsWith('/'))) {
    const text = read(dir, path);
    expect(text).not.toContain(dir);
    if (path.endsWith('.json')) expect(JSON.parse(text)).toBeTypeOf('object');
    if (path.endsWith('.toml')) expect(parseToml(text)).toBeTypeOf('object');
    if (text.startsWith('---\n')) expect(load(text.split('---\n')[1])).toBeTypeOf('object');
  }
});

test('with an open, silent pipe as standard input it finishes with the defaults', async () => {
  const dir = folder({ 'GEMINI.md': '# Mine\n' });
  expect((await start(dir).ended).code).toBe(0);
  expect(readJson(dir, CONFIG)).toEqual({
    $schema: './config.schema.json',
    version: 1,
    name: 'project',
    agents: ['claude', 'codex', 'gemini'],
    packs: ['core', 'team'],
  });
});

test("--templates is found from the current folder, or else from the project's root", () => {
  for (const typed of ['shop/kit', 'kit']) {
    const dir = folder({ 'shop/kit/.claude/rules/team.md.hbs': 'Ours.\n' });
    run(dir, ['shop', '--templates', typed]);
    expect(readJson(dir, `shop/${CONFIG}`).templates).toBe('kit');
  }
});

describe('refusals', () => {
  test('a home folder and the root of the file system are no projects', () => {
    const home = folder();
    const { code, stderr } = installer(home, [], { env: { HOME: home, USERPROFILE: home } });
    expect([code, tree(home)]).toEqual([2, {}]);
    expect(stderr).toContain('your home folder');
    expect(refusal(home, [parse(home).root, '--dry-run'])).toContain('root of the file system');
  });

  test.each([
    [['missing'], 'missing is not a folder'],
    [['--agents', 'claude,cursor'], 'no "cursor"'],
    [['--agents', ''], '--agents is empty'],
    [['--with', 'teams'], 'no "teams"'],
    [['--without', 'core'], '--without core'],
    [['--with', 'hud', '--without', 'hud'], 'both name hud'],
    [['--preset', 'cobol'], 'cobol'],
    [['--name', 'two\nlines'], 'line break'],
    [['--restore', 'README.md'], 'no such file'],
    [['--frobnicate'], 'unknown option'],
    [['remove', '--without', 'team'], 'remove does not take --without'],
  ])('%j is refused', (args, words) => {
    expect(refusal(folder(), args)).toContain(words);
  });

  test('a file where a folder is needed is named', () => {
    expect(refusal(folder({ '.codex': '' }))).toContain('.codex is a file');
  });

  test('a mistyped key in the config is named, with --json too', () => {
    const dir = folder({ [CONFIG]: { hooks: { breifing: false } } });
    expect(run(dir, [], { code: 2 })).toEqual({ ok: false, error: expect.stringContaining('hooks.breifing') });
  });

  test('a lock that names a file outside the project deletes nothing', () => {
    const dir = folder({ '../outside.txt': 'Mine.\n' });
    write(dir, {
      [LOCK]: { version: 1, installer: '0.0.1', files: { '../outside.txt': { kind: 'generated', hash: '' } } },
    });
    expect(refusal(dir, ['remove'])).toContain('../outside.txt leads outside');
    expect(read(dir, '../outside.txt')).toBe('Mine.\n');
  });
});

describe('previews', () => {
  test('--dry-run writes nothing, and lists what a run then changes', () => {
    const dir = folder({ 'AGENTS.md': '# Mine\n' });
    const preview = run(dir, ['--dry-run']);
    expect(tree(dir)).toEqual({ 'AGENTS.md': '# Mine\n' });
    expect(preview.written).toBe(false);
    expect(preview.changes.find(({ path }) => path === 'AGENTS.md').diff).toContain(
      ' # Mine\n+\n+<!-- agent-harness:start',
    );
    expect(preview.changes).toMatchObject(run(dir).changes);
  });

  test('diffs are coloured, but not in a pipe or under NO_COLOR', () => {
    const output = (env) => installer(folder(), ['--dry-run'], { env }).stdout;
    expect(output({ FORCE_COLOR: '1' })).toContain('\x1b[32m+<!-- agent-harness:start');
    expect(output({ FORCE_COLOR: '1', NO_COLOR: '1' })).not.toContain('\x1b');
    expect(output({ CI: 'true' })).not.toContain('\x1b');
  });

  test('--check fails where a run would change something, and writes nothing', () => {
    const dir = folder();
    run(dir, ['--check'], { code: 1 });
    run(dir);
    edit(dir, '.agent-harness/hook.cjs', (text) => text.slice(0, 1000));
    const before = tree(dir);
    expect(paths(run(dir, ['--check'], { code: 1 }).changes)).toEqual(['.agent-harness/hook.cjs']);
    expect(tree(dir)).toEqual(before);
  });

  test.each(['false', 'true'])('--check passes on a clone under another name, with core.autocrlf=%s', (autocrlf) => {
    const dir = repository({ 'AGENTS.md': '# Mine', [SETTINGS]: '{ "model": "opus" }\n' });
    run(dir, EVERYTHING);
    commit(dir);
    const clone = folder({}, 'another name');
    git(clone, 'clone', '-q', '-c', `core.autocrlf=${autocrlf}`, dir, '.');
    expect(read(clone, LOCK).includes('\r\n')).toBe(autocrlf === 'true');
    run(clone, ['--check']);
    run(clone);
    expect(git(clone, 'status', '--porcelain')).toBe('');
  });
});
