import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import {
  folder,
  git,
  harness,
  hook,
  installed,
  installer,
  read,
  readJson,
  repository,
  tree,
  write,
} from '../support/project.js';
import {
  CONFIG,
  EVERYTHING,
  edit,
  editJson,
  LOG,
  link,
  PROFILE,
  paths,
  REVIEWER,
  refusal,
  run,
  SETTINGS,
} from './runs.js';

const EXCLUDE = '.git/info/exclude';
const LIVED_IN = {
  'package.json': { name: 'shop', scripts: { test: 'node -e 0' }, devDependencies: { prettier: '3' } },
  'CLAUDE.md': '# Mine\r\nUse tabs.',
  'AGENTS.md': '',
  '.gitignore': '.env',
  [SETTINGS]: '{\n    "permissions": { "deny": ["Read(**/.env)"], "ask": [ ] },\n    "hooks": {}\n}',
  '.codex/config.toml': 'model = "mine" # why\n\n[features]\nmine = true',
  '.gemini/settings.json': '{\n  // mine\n  "ui": { "theme": "dark" } // why\n}\n',
  'opencode.json': '{"theme":"dark"}',
};
const status = (dir) => git(dir, 'status', '--porcelain', '--untracked-files=all');

describe('remove', () => {
  test.each([[[]], [['--local']]])('after an install with %j gives back the same bytes', (flags) => {
    const dir = repository(LIVED_IN);
    mkdirSync(join(dir, '.claude', 'agents'));
    write(dir, { [EXCLUDE]: 'scratch' });
    const before = [tree(dir), read(dir, EXCLUDE)];
    run(dir, [...EVERYTHING, ...flags]);
    expect(run(dir, ['remove']).kept).toEqual([]);
    expect([tree(dir), read(dir, EXCLUDE)]).toEqual(before);
  });

  test('takes the state that the runtime has left', () => {
    const dir = repository(LIVED_IN);
    write(dir, { '.env': 'TOKEN=abcdef0123456789\n' });
    const before = tree(dir);
    run(dir, EVERYTHING);
    hook(dir, 'claude', { hook_event_name: 'SessionStart', source: 'startup' });
    hook(dir, 'claude', {
      hook_event_name: 'PostToolUse',
      tool_name: 'Bash',
      tool_input: { command: 'ls' },
      tool_response: { stdout: 'a' },
    });
    hook(dir, 'claude', {
      hook_event_name: 'PostToolUse',
      tool_name: 'Write',
      tool_input: { file_path: join(dir, 'a.js') },
    });
    for (const command of ['verify', 'gate']) harness(dir, [command]);
    expect(existsSync(join(dir, '.agent-harness', 'local'))).toBe(true);
    run(dir, ['remove']);
    expect(tree(dir)).toEqual(before);
  });

  test('keeps and names what the user wrote since', () => {
    const dir = folder({ 'AGENTS.md': '# Mine\n' });
    run(dir);
    const written = ['.agent-harness/notes/conventions.md', '.agent-harness/policy.json', PROFILE, LOG, REVIEWER];
    for (const path of written) edit(dir, path, (text) => `${text}My line.\n`);
    const added = { '.agent-harness/specs/cart.md': 'My spec.\n', '.agent-harness/local/todo.txt': 'My list.\n' };
    write(dir, added);
    editJson(dir, CONFIG, (config) => Object.assign(config, { secrets: { add: ['*.mine'] } }));
    edit(dir, 'AGENTS.md', (text) => `${text.replace('<!-- agent-harness:end', 'Inside.\n$&')}After.\n`);
    editJson(dir, SETTINGS, (settings) =>
      settings.hooks.PreToolUse[0].hooks.push({ type: 'command', command: 'mine' }),
    );

    const { stdout } = installer(dir, ['remove', '--yes']);
    const left = Object.keys(tree(dir)).filter((path) => !path.endsWith('/'));
    expect(left.sort()).toEqual([...written, ...Object.keys(added), CONFIG, SETTINGS, 'AGENTS.md'].sort());
    for (const path of left) expect(stdout.slice(stdout.indexOf('Kept'))).toContain(path);
    expect(read(dir, 'AGENTS.md')).toBe('# Mine\n\nInside.\nAfter.\n');
    expect(readJson(dir, SETTINGS)).toEqual({
      hooks: { PreToolUse: [{ matcher: expect.any(String), hooks: [{ type: 'command', command: 'mine' }] }] },
    });
  });

  test('takes a hook with another timeout, after a backup, and keeps one with another command', () => {
    const dir = folder();
    run(dir);
    mkdirSync(join(dir, '.agent-harness', 'local'));
    editJson(dir, SETTINGS, ({ hooks }) => {
      hooks.PreToolUse[0].hooks[0].timeout = 5;
      hooks.SessionStart[0].hooks[0].command = 'my-wrapper';
    });
    const edited = read(dir, SETTINGS);
    const { backup, kept } = run(dir, ['remove']);
    expect(Object.keys(readJson(dir, SETTINGS).hooks)).toEqual(['SessionStart']);
    expect(kept).toEqual([{ path: SETTINGS, message: expect.stringContaining('still names .agent-harness/hook.cjs') }]);
    expect(read(dir, `${backup}/${SETTINGS}`)).toBe(edited);
  });

  test('does not follow a link among the state', () => {
    const dir = folder({ 'caches/mine.txt': 'Mine.\n' });
    const before = tree(dir);
    run(dir);
    mkdirSync(join(dir, '.agent-harness', 'local'));
    link(dir, '.agent-harness/local/cache', join(dir, 'caches'), 'junction');
    run(dir, ['remove']);
    expect(tree(dir)).toEqual(before);
  });

  test('keeps and names backups, still ignored by git', () => {
    const dir = repository({ [LOG]: 'Our log.\n' });
    const { backup } = run(dir, ['--force']);
    expect(paths(run(dir, ['remove']).kept)).toEqual(['.agent-harness/local/backups']);
    expect(read(dir, `${backup}/${LOG}`)).toBe('Our log.\n');
    expect(status(dir)).not.toContain('backups');
  });

  test('writes nothing with --dry-run, wherever the flag stands', () => {
    const dir = installed();
    for (const args of [
      ['remove', '--dry-run'],
      ['--dry-run', 'remove'],
    ]) {
      expect(run(dir, args).changes).toContainEqual(expect.objectContaining({ path: LOG, action: 'delete' }));
    }
    expect(status(dir)).toBe('');
  });

  test('does nothing where nothing is installed', () => {
    const dir = folder({ [LOG]: 'Mine.\n' });
    expect(installer(dir, ['remove'])).toMatchObject({ code: 0, stdout: expect.stringContaining('Nothing to remove') });
    expect(tree(dir)).toEqual({ [LOG]: 'Mine.\n' });
  });
});

describe('--without', () => {
  test.each(['routing', 'workflows', 'hud'])('%s undoes --with', (pack) => {
    const dir = folder(LIVED_IN);
    run(dir);
    const before = tree(dir);
    run(dir, ['--with', pack]);
    run(dir, ['--without', pack]);
    expect(tree(dir)).toEqual(before);
  });

  test("takes a pack's files, unless edited", () => {
    const [edited, unedited] = ['.claude/agents/codex-reasoner.md', '.claude/agents/gemini-researcher.md'];
    const dir = folder();
    run(dir);
    edit(dir, edited, (text) => `${text}My line.\n`);
    const report = run(dir, ['--without', 'team']);
    expect(report.changes).toContainEqual({ path: unedited, action: 'delete' });
    expect(paths(report.kept)).toEqual([edited]);
    expect(read(dir, edited)).toContain('My line.');
  });
});

describe('--local', () => {
  test('leaves git status clean where the shared files are tracked, and says what it left out', () => {
    const dir = repository(LIVED_IN);
    const { notices } = run(dir, ['--local', ...EVERYTHING]);
    expect(status(dir)).toBe('');
    expect(notices.join('\n')).toContain('.codex/config.toml: left out');
    expect(readJson(dir, '.claude/settings.local.json').hooks.PreToolUse).toHaveLength(1);
    expect(run(dir, ['--yes'])).toMatchObject({ local: true, changes: [] });
    run(dir, ['--force']);
    expect(status(dir)).toBe('');
  });

  test('leaves out a file that .gitignore makes an exception of', () => {
    const dir = repository({ '.gitignore': '*.md\n!AGENTS.md\n' });
    expect(run(dir, ['--local']).notices.join('\n')).toContain('AGENTS.md: left out');
    expect(status(dir)).toBe('');
  });

  test('leaves alone a file of ours that has been committed since', () => {
    const dir = repository();
    run(dir, ['--local']);
    git(dir, 'add', '--force', REVIEWER);
    git(dir, 'commit', '-qm', 'share the reviewer');
    run(dir);
    run(dir, ['remove']);
    expect(status(dir)).toBe('');
  });

  test('works in a subfolder and in a linked worktree, each on its own', () => {
    const dir = repository({ 'apps/[my] shop/index.js': '' });
    const [app, worktree] = [join(dir, 'apps', '[my] shop'), folder({}, 'feature')];
    git(dir, 'worktree', 'add', '-q', worktree);
    const exclude = read(dir, EXCLUDE);
    for (const place of [dir, app, worktree]) run(place, ['--local']);
    for (const place of [dir, app, worktree]) {
      expect([status(dir), status(worktree)]).toEqual(['', '']);
      run(place, ['remove']);
    }
    expect(read(dir, EXCLUDE)).toBe(exclude);
  });

  test('turns into a shared install with --no-local', () => {
    const dir = repository(LIVED_IN);
    const exclude = read(dir, EXCLUDE);
    run(dir, ['--local']);
    expect(run(dir, ['--no-local']).notices.join('\n')).not.toContain('teammates');
    run(dir, ['--check']);
    expect(read(dir, EXCLUDE)).toBe(exclude);
    expect(existsSync(join(dir, '.claude/settings.local.json'))).toBe(false);
    expect(readJson(dir, SETTINGS).hooks.PreToolUse).toHaveLength(1);
  });

  test('works outside a repository, even below an empty .git folder', () => {
    const dir = folder();
    mkdirSync(join(dir, '..', '.git'));
    expect(run(dir, ['--local']).notices.join('\n')).toContain('no git repository');
  });

  test('takes settings.json where the personal file is the tracked one', () => {
    const dir = repository({ '.claude/settings.local.json': '{}\n' });
    run(dir, ['--local']);
    expect(readJson(dir, SETTINGS).hooks.PreToolUse).toHaveLength(1);
    expect(status(dir)).toBe('');
  });

  test('says so where Codex cannot get the agreement', () => {
    expect(run(repository(LIVED_IN), ['--local']).notices.join('\n')).toContain(
      'Codex goes without the working agreement',
    );
  });

  test('is refused where a shared install is committed', () => {
    expect(refusal(installed(), ['--local'])).toContain('shared install');
  });
});
