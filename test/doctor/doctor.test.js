import { chmodSync, existsSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { CLIENT_IDS } from '../../src/base/names.ts';
import { configure, ENV, folder, installed, installer, read, tree, write } from '../support/project.js';
import { copyOf, doctor, editJson } from './report.js';

const SETTINGS = '.claude/settings.json';
const PROFILE = '.claude/rules/project-collaboration-profile.md';
const PACKAGE = { 'package.json': { name: 'shop', scripts: { test: 'node --test' } } };
const hookRunning = (command) => ({ hooks: [{ type: 'command', command }] });

/** A PATH on which these clients are found. Doctor never starts one, and each would leave a file if it did. */
function withClients(...ids) {
  const bin = folder(
    Object.fromEntries(
      ids.flatMap((id) => [
        [id, '#!/bin/sh\ntouch started\n'],
        [`${id}.cmd`, ''],
      ]),
    ),
  );
  for (const id of ids) chmodSync(join(bin, id), 0o755);
  const others = ENV.PATH.split(delimiter).filter((dir) => !CLIENT_IDS.some((id) => existsSync(join(dir, id))));
  return { PATH: [bin, ...others, dirname(process.execPath)].join(delimiter) };
}

let plain;
beforeAll(() => {
  plain = installed(PACKAGE);
});

describe('a whole install', () => {
  let dir;
  beforeAll(() => {
    const files = { ...PACKAGE, 'apps/api/go.mod': 'module api\n\ngo 1.22\n' };
    dir = installed(files, ['--agents', 'claude,codex,gemini,opencode', '--with', 'routing,workflows,hud']);
  });

  test("passes, having tried all of our wiring, run none of the user's and left nothing behind", () => {
    editJson(dir, SETTINGS, ({ hooks }) => {
      for (const groups of Object.values(hooks)) groups.unshift(hookRunning('echo > ran-by-doctor'));
    });
    const before = tree(dir);
    const temporary = folder();
    const { code, errors, trials } = doctor(dir, { ...withClients('claude', 'codex'), TMPDIR: temporary });
    expect(errors).toBe('');
    expect(code).toBe(0);
    expect(trials.map(({ client, name }) => `${client} ${name}`)).toEqual(
      expect.arrayContaining([
        'claude PreToolUse hook',
        'claude SessionStart hook in apps/api',
        'claude status line',
        'claude harness MCP server',
        'codex Stop hook',
        'gemini BeforeAgent hook',
        'opencode PreToolUse hook',
      ]),
    );
    expect(tree(dir)).toEqual(before);
    expect(readdirSync(temporary)).toEqual([]);
  });

  test('is broken when the MCP server and the status line fail', () => {
    const { errors } = doctor(copyOf(dir, { '.agent-harness/mcp.cjs': '', '.agent-harness/statusline.cjs': 'oops(' }));
    expect(errors).toMatch(/MCP server.* listed no tools/);
    expect(errors).toMatch(/status line exited 1 \(SyntaxError/);
  });

  test('names a route to an absent client, and a fixer that is configured but not installed', () => {
    const routed = copyOf(dir, { '.prettierrc': {} });
    configure(routed, { routing: { categories: { docs: { routes: [{ client: 'gemini' }, { client: 'codex' }] } } } });
    const { code, notices } = doctor(routed, withClients('codex'));
    expect(notices).toMatch(/"docs" names gemini/);
    expect(notices).toMatch(/Gemini CLI is not installed/);
    expect(notices).toMatch(/Prettier is configured in the root but not installed/);
    expect(code).toBe(0);
  });

  test("is broken by a client's own switches and by files that it rejects", () => {
    const broken = copyOf(dir, {
      '.claude/settings.local.json': { disableAllHooks: true },
      '.claude/agents/cross-reviewer.md': `<!-- mine -->\n${read(dir, '.claude/agents/cross-reviewer.md')}`,
      '.opencode/agents/mine.md': '---\ndescription: Mine\ntools: Read, Grep\n---\n',
    });
    editJson(broken, '.codex/hooks.json', (hooks) => Object.assign(hooks, { version: 1 }));
    editJson(broken, '.gemini/settings.json', (value) => Object.assign(value, { hooksConfig: { enabled: false } }));
    const { errors } = doctor(broken);
    for (const fault of [
      /disableAllHooks/,
      /cross-reviewer\.md: .*drops/,
      /mine\.md: .*rejects?/,
      /"version"/,
      /hooksConfig/,
    ]) {
      expect(errors).toMatch(fault);
    }
  });
});

describe('errors', () => {
  test('a project without the harness', () => {
    expect(doctor(folder())).toMatchObject({ code: 1, errors: expect.stringContaining('not installed') });
  });

  test.each([
    ['crashes', 'throw new Error("boom")', /exited 1 \(Error: boom\)/],
    ['is empty', '', /PreToolUse hook.* let `cat \.env` through/],
    ['prints a log line', 'console.log("hello")', /not JSON/],
  ])('a hook script that %s', (_fault, script, message) => {
    expect(doctor(copyOf(plain, { '.agent-harness/hook.cjs': script }))).toMatchObject({
      code: 1,
      errors: expect.stringMatching(message),
    });
  });

  test('a missing script, which the fix brings back', () => {
    const dir = copyOf(plain);
    rmSync(join(dir, '.agent-harness/hook.cjs'));
    expect(doctor(dir).errors).toMatch(/hook\.cjs: The file is missing\. Run: create-agent-harness$/);
    installer(dir, ['--yes']);
    expect(doctor(dir).code).toBe(0);
  });

  test('a deleted hook entry, which the fix brings back', () => {
    const dir = copyOf(plain);
    editJson(dir, SETTINGS, ({ hooks }) => delete hooks.PreToolUse);
    const [, flags] = /PreToolUse hook is not there.* Run: create-agent-harness (.*)/.exec(doctor(dir).errors);
    installer(dir, flags.split(' '));
    expect(doctor(dir).code).toBe(0);
  });

  test('hooks whose program or path was edited to one that does not exist', () => {
    const dir = copyOf(plain);
    editJson(dir, SETTINGS, ({ hooks }) => {
      hooks.Stop[0].hooks[0].command = 'no-such-node';
      hooks.PreToolUse[0].hooks[0].args[0] = 'tools/.agent-harness/hook.cjs';
    });
    const { errors } = doctor(dir);
    expect(errors).toContain('Stop hook starts no-such-node');
    expect(errors).toContain('runs tools/.agent-harness/hook.cjs, which is missing');
  });

  test('a guard that no longer matches the shell', () => {
    const dir = copyOf(plain);
    editJson(dir, SETTINGS, ({ hooks }) => Object.assign(hooks.PreToolUse[0], { matcher: 'Edit' }));
    expect(doctor(dir).errors).toContain('no longer matches Bash');
  });

  test('settings that Claude Code would drop, each reported once', () => {
    const commented = doctor(copyOf(plain, { [SETTINGS]: `\n// mine\n${read(plain, SETTINGS)}` }));
    expect(commented.errors).toMatch(/^\.claude\/settings\.json:2 .*a comment.*$/);
    expect(doctor(copyOf(plain, { '.claude/settings.local.json': { model: 5 } })).errors).toMatch(/"model" .*drops/);
  });

  test('a verify command whose script is gone, at its line', () => {
    const line = read(plain, PROFILE).split('\n').indexOf('npm test') + 1;
    expect(doctor(copyOf(plain, { 'package.json': { name: 'shop' } })).errors).toContain(
      `${PROFILE}:${line} \`npm test\``,
    );
  });

  test("our block past Codex's limit, where other text past it is only a notice", () => {
    const [ours, filler] = [read(plain, 'AGENTS.md'), 'Keep prices in cents.\n'.repeat(1600)];
    expect(doctor(copyOf(plain, { 'AGENTS.md': filler + ours })).errors).toMatch(/AGENTS\.md:\d+ .*32768/);
    expect(doctor(copyOf(plain, { 'AGENTS.md': ours + filler }))).toMatchObject({
      code: 0,
      notices: expect.stringContaining('32768'),
    });
  });
});

describe('notices', () => {
  test('dead wiring, missing scripts and programs, and switched-off hooks each come with a fix', () => {
    const dir = copyOf(plain, {
      '.mcp.json': { mcpServers: { codex: { command: 'npx', args: ['-y', '@openai/codex', 'mcp-server'] } } },
      '.claude/skills/ask/SKILL.md': '# Ask\n\nRun `codex exec --full-auto`.\n',
      'tools/lint.sh': '#!/bin/sh\necho "${CLAUDE_TOOL_INPUT}"\n',
      'opencode.json': { categories: {} },
      [PROFILE]: '```sh verify\nno-such-checker .\n```\n',
    });
    editJson(dir, SETTINGS, ({ hooks }) => {
      hooks.Stop.push(hookRunning('sh tools/lint.sh'), hookRunning('python3 "$CLAUDE_PROJECT_DIR"/tools/gone.py'));
    });
    configure(dir, { hooks: { secrets: false } });
    const { code, notices, findings } = doctor(dir);
    expect(notices).toMatch(/\.mcp\.json:\d+ `codex mcp-server`/);
    expect(notices).toMatch(/ask\/SKILL\.md:3 `--full-auto`/);
    expect(notices).toMatch(/tools\/lint\.sh:2 `\$CLAUDE_TOOL_INPUT`/);
    expect(notices).toMatch(/opencode\.json: "categories"/);
    expect(notices).toMatch(/Stop hook runs tools\/gone\.py, which is missing/);
    expect(notices).not.toMatch(/lint\.sh, which is missing/);
    expect(notices).toContain('no-such-checker is not found');
    expect(notices).toContain('Switched off: hooks.secrets');
    expect(findings.filter(({ fix }) => !fix)).toEqual([]);
    expect(code).toBe(0);
  });

  test('a hook of ours whose command was edited is not run', () => {
    const dir = copyOf(plain);
    editJson(dir, '.codex/hooks.json', ({ hooks }) => {
      hooks.Stop[0].hooks[0].command += ' && echo > ran-by-doctor';
    });
    expect(doctor(dir).notices).toMatch(/Stop hook has another command/);
    expect(existsSync(join(dir, 'ran-by-doctor'))).toBe(false);
  });

  test('trust that is yet to be given, and then approval', () => {
    const home = folder();
    const env = { ...withClients('claude', 'codex'), HOME: home, USERPROFILE: home };
    const untrusted = doctor(plain, env);
    expect(untrusted.notices).toMatch(/Claude Code does not trust[\s\S]*Codex does not trust/);
    expect(untrusted.code).toBe(0);

    write(home, {
      '.claude.json': { projects: { [plain.replaceAll('\\', '/')]: { hasTrustDialogAccepted: true } } },
      '.codex/config.toml': `[projects.${JSON.stringify(plain)}]\ntrust_level = "trusted"\n`,
    });
    const { notices } = doctor(plain, env);
    expect(notices).not.toContain('does not trust');
    expect(notices).toMatch(/not approved .*PreToolUse.* \/hooks/);
  });
});

test('always-loaded text counts imports and plain rules, but no comments and no path-scoped rules', () => {
  const bytes = (dir) => doctor(dir).alwaysLoaded.find(({ client }) => client === 'claude').bytes;
  const dir = copyOf(plain, {
    '.claude/rules/plain.md': '<!-- for people -->\n@../../docs/more.md\n',
    '.claude/rules/scoped.md': '---\npaths:\n  - "src/**"\n---\nOnly for sources.\n',
    'docs/more.md': 'é'.repeat(500),
  });
  expect(bytes(dir) - bytes(plain)).toBe('@../../docs/more.md'.length + 1000);
  expect(installer(plain, ['doctor']).stdout).toMatch(/Claude Code: \d+ bytes[\s\S]*The install works/);
});

test('hooks are tried in a personal install, and where .claude is a link', () => {
  const linked = folder({ 'config/claude/settings.json': {} }, 'shop & 가게');
  symlinkSync(join(linked, 'config/claude'), join(linked, '.claude'), 'junction');
  installer(linked, ['--yes']);
  for (const dir of [linked, installed({ [SETTINGS]: {} }, ['--local'])]) {
    const { code, trials } = doctor(dir);
    expect(trials).toContainEqual({ client: 'claude', name: 'PreToolUse hook', passed: true });
    expect(code).toBe(0);
  }
});
