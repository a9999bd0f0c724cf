import { existsSync, rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { configure, harness, hook, read, tree, write } from '../support/project.js';
import { contextOf, edit, project } from './fixture.js';

const PATH = '.agent-harness/specs/login.md';
const TEMPLATE = '.agent-harness/specs/_template.md';
const SPEC = '# login\n\nStatus: draft\n\nLock after 3 tries.\n';
const spec = (dir, ...args) => harness(dir, ['spec', ...args]);
const states = (dir) => JSON.parse(spec(dir, 'list', '--json').stdout).map(({ name, state }) => [name, state]);
const handOff = (dir) =>
  harness(dir, ['handoff', 'new', ...'--title Login --to codex --scope src/** --done works --spec login'.split(' ')]);

test('a spec is drafted, confirmed, handed off and retired', () => {
  const dir = project();
  expect(spec(dir, 'new', 'login').stdout).toContain(PATH);
  expect(read(dir, PATH)).toMatch(/^# login\n\nStatus: draft\n\n## Problem/);
  expect(handOff(dir)).toMatchObject({ code: 2, stderr: expect.stringContaining('spec confirm login') });

  expect(spec(dir, 'confirm', PATH).stdout).toContain('confirmed by Test');
  expect(handOff(dir).code).toBe(0);
  expect(read(dir, 'CLAUDE_CODE_HANDOFF.md')).toContain(PATH);

  expect(spec(dir, 'done', 'login.md').code).toBe(0);
  expect(states(dir)).toEqual([]);
  expect(read(dir, '.agent-harness/specs/done/login.md')).toMatch(/Status: done at .*\n\n## Problem/);
  expect(handOff(dir).code).toBe(2);
});

test('an edit makes a confirmed spec a draft until it is confirmed again', () => {
  const dir = project({ [PATH]: SPEC });
  spec(dir, 'confirm', 'login');
  write(dir, { [PATH]: read(dir, PATH).replace('3 tries', '9 tries') });
  expect(handOff(dir)).toMatchObject({ code: 2, stderr: expect.stringContaining('not the one that was confirmed') });
  spec(dir, 'confirm', 'login');
  expect(states(dir)).toEqual([['login', 'confirmed']]);
});

test('an agent that edits the status line has it put back, and is told', () => {
  const dir = project();
  expect(contextOf(edit(dir, PATH, SPEC.replace('draft', 'confirmed')))).toContain('is a draft after this edit');
  expect(read(dir, PATH)).toBe(SPEC);
});

test("the team's own template is used, and a deleted one leaves a bare draft", () => {
  const dir = project({ [TEMPLATE]: '\uFEFF# 사양: {{name}}\r\n\r\n## 배경\r\n' });
  spec(dir, 'new', '로그인');
  expect(read(dir, '.agent-harness/specs/로그인.md')).toBe('# 사양: 로그인\n\nStatus: draft\n\n## 배경\n');
  rmSync(join(dir, TEMPLATE));
  spec(dir, 'new', 'sign in');
  expect(read(dir, '.agent-harness/specs/sign-in.md')).toBe('# sign-in\n\nStatus: draft\n\n');
});

test('bad names, taken names and missing specs are refused with nothing written', () => {
  const dir = project({ [PATH]: SPEC });
  const before = tree(dir);
  const names = ['login', 'LOGIN', '../escape', 'a/b', '_template', 'nul', 'why?', ''];
  for (const args of [...names.map((name) => ['new', name]), ['new'], ['confirm', 'absent'], ['approve', 'login']]) {
    expect(spec(dir, ...args), args.join(' ')).toMatchObject({ code: 2, stdout: '' });
  }
  expect(tree(dir)).toEqual(before);
});

test('a UTF-16 spec is refused rather than damaged', () => {
  const dir = project({ [PATH]: Buffer.from(`\uFEFF${SPEC}`, 'utf16le') });
  expect(spec(dir, 'confirm', 'login')).toMatchObject({ code: 2, stderr: expect.stringContaining('Save it as UTF-8') });
});

test('a spec is retired only once the docs that it lists have changed', () => {
  const docs = '\n## Docs\n\n<!--\n- `example.md`\n-->\n- `README.md`: usage\n- `docs/login.md`\n';
  const dir = project({ [PATH]: SPEC + docs, 'README.md': 'old' });
  utimesSync(join(dir, 'README.md'), 1, 1);
  spec(dir, 'confirm', 'login');
  expect(spec(dir, 'done', 'login')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining(': README.md, docs/login.md.'),
  });
  expect(existsSync(join(dir, PATH))).toBe(true);
  write(dir, { 'README.md': 'new', 'docs/login.md': 'new' });
  expect(spec(dir, 'done', 'login').code).toBe(0);
});

test('a draft can be retired too, and its record says that it was one', () => {
  const dir = project({ [PATH]: SPEC });
  expect(spec(dir, 'done', 'login').code).toBe(0);
  expect(read(dir, '.agent-harness/specs/done/login.md')).toMatch(/Status: done at .*, draft\n/);
});

test('--docs-unchanged retires it anyway, beside an earlier spec of that name', () => {
  const dir = project({ [PATH]: `${SPEC}\n## Docs\n\n- \`a.md\`\n`, '.agent-harness/specs/done/login.md': 'earlier' });
  spec(dir, 'confirm', 'login');
  expect(spec(dir, 'done', 'login', '--docs-unchanged').stdout).toContain('done/login-2.md');
  expect(read(dir, '.agent-harness/specs/done/login.md')).toBe('earlier');
});

test("the hook puts an agent's confirmation to the user, or refuses it where it cannot ask", () => {
  const dir = project();
  const tool_input = { command: 'cd src && node ../.agent-harness/harness.cjs spec confirm login' };
  const ask = (client, hook_event_name, tool_name) =>
    hook(dir, client, { hook_event_name, tool_name, tool_input }).reply;
  expect(ask('claude', 'PreToolUse', 'Bash').hookSpecificOutput.permissionDecision).toBe('ask');
  expect(ask('codex', 'PreToolUse', 'Bash').hookSpecificOutput.permissionDecision).toBe('deny');
  expect(ask('gemini', 'BeforeTool', 'run_shell_command').decision).toBe('deny');
  expect(ask('opencode', 'PreToolUse', 'bash').deny).toContain('Only a person');
  configure(dir, { hooks: { specGate: false } });
  expect(ask('claude', 'PreToolUse', 'Bash').hookSpecificOutput?.permissionDecision).toBeUndefined();
});

test('the command itself refuses a delegate, and the shell of a client that cannot ask', () => {
  const dir = project({ [PATH]: SPEC });
  const delegate = { AGENT_HARNESS_AGENT: 'claude', AGENT_HARNESS_DELEGATE: '1' };
  for (const env of [{ CODEX_THREAD_ID: 't' }, { GEMINI_CLI: '1' }, { OPENCODE: '1' }, delegate]) {
    expect(harness(dir, ['spec', 'confirm', 'login'], { env }).code).toBe(2);
  }
  expect(read(dir, PATH)).toBe(SPEC);
});
