// What doctor says about a client, against what that client does.
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { DROPPED, KEPT } from '../doctor/claude-settings.js';
import { copyOf, doctor, editJson } from '../doctor/report.js';
import { commit, folder, git, installed, read, write } from '../support/project.js';
import {
  claude,
  codex,
  drive,
  gemini,
  homeEnv,
  listCodexHooks,
  newHome,
  opencode,
  writeHome,
} from './drivers/index.js';

const TASK = { '.agent-harness/notes/CURRENT_TASK.md': '# Current task\n\nBRIEFING-CANARY\n' };

let project;
beforeAll(() => {
  project = installed({ '.gitignore': '.env\n' }, ['--agents', 'claude,codex,gemini,opencode']);
  write(project, TASK);
});

function linkedWorktree(main) {
  const dir = join(folder(), 'linked');
  git(main, 'worktree', 'add', '-q', '--detach', dir);
  write(dir, TASK);
  return dir;
}

/** Runs the client, then doctor with the same home folder. The briefing shows whether our hooks ran. */
async function compare(client, cwd, options = {}) {
  const home = options.home ?? newHome();
  const run = await drive(client, { cwd, home, ...options });
  return { ...doctor(cwd, homeEnv(home)), run, home, hooksRan: run.saw('BRIEFING-CANARY') };
}

describe('Claude Code', () => {
  const keepsFile = async (settings) => {
    const canary = [{ hooks: [{ type: 'command', command: 'echo SETTINGS-CANARY' }] }];
    const cwd = folder({
      '.claude/settings.json': { ...settings, hooks: { SessionStart: canary, ...settings.hooks } },
    });
    return (await drive(claude, { cwd })).saw('SETTINGS-CANARY');
  };

  test.each(Object.entries(DROPPED))('drops a file with a wrong %s', async (_key, settings) => {
    expect(await keepsFile(settings)).toBe(false);
  });

  test.each(Object.entries(KEPT))('keeps a file with %s', async (_name, settings) => {
    expect(await keepsFile(settings)).toBe(true);
  });

  test('runs no hook under disableAllHooks', async () => {
    const cwd = copyOf(project, { '.claude/settings.local.json': { disableAllHooks: true } });
    expect(await compare(claude, cwd)).toMatchObject({ hooksRan: false, code: 1 });
  });

  test.each([
    ['no folder', false, () => ({})],
    ['the project', true, (main) => ({ trusted: main })],
    ['a folder above', false, (main) => ({ trusted: dirname(main) })],
    ["a worktree's main checkout", true, (main) => ({ trusted: main, cwd: linkedWorktree(main) })],
  ])('honours an allow rule just where doctor finds trust: %s', async (_place, counts, arrange) => {
    const main = copyOf(project);
    editJson(main, '.claude/settings.json', ({ permissions }) =>
      Object.assign(permissions, { allow: ['Bash(touch *)'] }),
    );
    commit(main);
    const { trusted, cwd = main } = arrange(main);
    const home = newHome();
    if (trusted) writeHome(home, '.claude.json', { projects: { [trusted]: { hasTrustDialogAccepted: true } } });
    const { notices } = await compare(claude, cwd, { home, args: ['-p'], steps: [claude.shell('touch allowed')] });
    expect(existsSync(join(cwd, 'allowed'))).toBe(counts);
    expect(notices.includes('Claude Code does not trust')).toBe(!counts);
  });
});

describe('Codex', () => {
  test.each([
    ['not trusted', { trust: false }, /Codex does not trust/],
    ['trusted, with no hook approved', { approveHooks: false }, /Codex silently skips/],
  ])('skips our hooks while %s, as doctor says', async (_state, options, notice) => {
    expect(await compare(codex, project, options)).toMatchObject({
      hooksRan: false,
      notices: expect.stringMatching(notice),
    });
  });

  test('runs approved hooks, and doctor names just the one that an edit has revoked', async () => {
    const cwd = copyOf(project);
    const { hooksRan, notices, home } = await compare(codex, cwd);
    expect(hooksRan).toBe(true);
    expect(notices).not.toContain('Codex');

    editJson(cwd, '.codex/hooks.json', ({ hooks }) => Object.assign(hooks.PreToolUse[0].hooks[0], { timeout: 61 }));
    const revoked = (await listCodexHooks(cwd, homeEnv(home))).filter(({ trustStatus }) => trustStatus !== 'trusted');
    expect(revoked.map(({ key }) => key)).toEqual([expect.stringContaining('pre_tool_use')]);
    expect(doctor(cwd, homeEnv(home)).notices).toMatch(/as they now stand: PreToolUse\./);
  });

  test("takes a linked worktree's trust and approvals as doctor does", async () => {
    const cwd = linkedWorktree(project);
    const { hooksRan, notices } = await compare(codex, cwd, { root: project });
    expect(hooksRan).toBe(true);
    expect(notices).not.toContain('Codex');
  });

  test('runs no hook from a file with a stray key, or with the feature off', async () => {
    const stray = copyOf(project);
    editJson(stray, '.codex/hooks.json', (hooks) => Object.assign(hooks, { version: 1 }));
    expect(await compare(codex, stray)).toMatchObject({ hooksRan: false, code: 1 });

    const off = copyOf(project);
    write(off, { '.codex/config.toml': read(off, '.codex/config.toml').replace('[features]', '$&\nhooks = false') });
    expect(await compare(codex, off)).toMatchObject({ hooksRan: false, code: 1 });
  });
});

describe('Gemini CLI', () => {
  test('exits 55 where doctor finds no trust', async () => {
    const { run, notices } = await compare(gemini, project, { trust: false });
    expect(run.code).toBe(55);
    expect(notices).toContain('Gemini CLI does not trust');
  });

  test('takes trust from a parent folder, as doctor does', async () => {
    const { hooksRan, notices } = await compare(gemini, project, { root: dirname(project) });
    expect(hooksRan).toBe(true);
    expect(notices).not.toContain('Gemini CLI');
  });

  test('runs no hook where hooksConfig is off', async () => {
    const settings = { hooksConfig: { enabled: false } };
    expect(await compare(gemini, project, { settings })).toMatchObject({ run: { code: 0 }, hooksRan: false, code: 1 });
  });
});

test('OpenCode rejects its configuration for an agent that lists tools', async () => {
  const cwd = copyOf(project, { '.opencode/agents/mine.md': '---\ndescription: Mine\ntools: Read, Grep\n---\n' });
  expect(await compare(opencode, cwd, { args: ['debug', 'config'] })).toMatchObject({ run: { code: 1 }, code: 1 });
});
