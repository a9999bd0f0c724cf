import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { harness, hook, installer, read, readJson, repository, tree, write } from '../support/project.js';
import { doctor } from './report.js';

const PROFILE = '.claude/rules/project-collaboration-profile.md';
const PACKAGE = { 'package.json': { name: 'shop', scripts: { test: 'node --test' } } };
const stubs = (...paths) => Object.fromEntries(paths.map((path) => [path, `# The older kit's ${path}\n`]));
const skills = (...names) => names.map((name) => `.claude/skills/${name}/SKILL.md`);

const CROSS_AGENT_HARNESS = {
  ...stubs('.claude/rules/cross-agent-harness.md', '.claude/rules/handoff-protocol.md'),
  ...stubs(...skills('codex-handoff', 'cross-review', 'codex-dev'), '.agents/skills/implement-task/SKILL.md'),
  ...stubs('scripts/invoke-claude-review.ps1'),
  [PROFILE]: '# 店のプロファイル\n\nNode.js\n\n```bash\nnpm test\n```\n',
  'CLAUDE_CODE_HANDOFF.md': '# 作業ログ\n\n## 2026-03-01 10:00 カートの修正\n\n- 次: 送料を確認する\n',
  'CLAUDE.md': '@.claude/rules/handoff-protocol.md\n',
  '.mcp.json': { mcpServers: { codex: { command: 'codex', args: ['mcp-server'] } } },
};

const command = (line) => [{ hooks: [{ type: 'command', command: line }] }];
const ORCHESTRATION_TEMPLATE = {
  ...stubs('.claude/agents/codex-reasoner.md', '.claude/scripts/call-gemini.sh', '.claude/docs/specs/cart.draft.md'),
  ...stubs(...skills('new-spec', 'update-task')),
  '.claude/CURRENT_TASK.md': '# 작업\n\n장바구니 합계를 고친다.\n',
  '.claude/docs/conventions.md': '# 규칙\n\n가격은 정수로 둔다.\n',
  '.gitignore': '.claude\nCLAUDE.md\n',
  '.claude/settings.json': {
    hooks: {
      SessionStart: command('cat .claude/CURRENT_TASK.md'),
      PostToolUse: command('echo "$CLAUDE_TOOL_INPUT" | lint'),
      Stop: [{ hooks: [{ type: 'prompt', prompt: 'Say {"ok": true} if CURRENT_TASK.md is current.' }] }],
    },
    permissions: { deny: ['Read(./**/*secret*)'] },
  },
};

function adopt(kit) {
  const dir = repository({ ...PACKAGE, ...kit });
  const before = tree(dir);
  const { code, output } = installer(dir, ['--yes']);
  expect(code).toBe(0);
  const after = tree(dir);
  for (const path of Object.keys(kit).filter((name) => !/settings|^CLAUDE\.md/.test(name))) {
    expect(after[path], path).toBe(before[path]);
  }
  const takeOurs = /after a backup: create-agent-harness (--take-new \S+)/.exec(output)[1].split(' ');
  return { dir, output, takeOurs };
}

test('a cross-agent-harness project keeps its files, is told what is doubled or dead, and ends up working', () => {
  const { dir, output, takeOurs } = adopt(CROSS_AGENT_HARNESS);
  expect(output).toMatch(/codex-dev\/SKILL\.md: .*dead/);
  expect(output).toMatch(/invoke-claude-review\.ps1: .*doubled/);
  expect(output).toMatch(/CLAUDE\.md: Its imports .*doubled/);
  expect(output).toMatch(/\.mcp\.json:\d+: `codex mcp-server` is dead/);
  expect(output).toMatch(/no verify fence[\s\S]*```sh verify\s+npm test/);

  expect(installer(dir, takeOurs)).toMatchObject({ code: 0 });
  expect(read(dir, '.claude/rules/cross-agent-harness.md')).toContain('Working agreement');
  write(dir, { [PROFILE]: read(dir, PROFILE).replace('```bash', '```bash verify') });
  const handoff = ['handoff', 'new', '--title', 'Cart', '--to', 'codex', '--scope', 'src/**', '--done', 'It adds up'];
  expect(harness(dir, handoff)).toMatchObject({ code: 0 });
  expect(harness(dir, ['verify'])).toMatchObject({ code: 0 });
  expect(read(dir, 'CLAUDE_CODE_HANDOFF.md')).toContain('## 2026-03-01 10:00 カートの修正\n\n- 次: 送料を確認する\n');

  for (const path of ['.claude/skills/codex-dev', 'scripts', '.mcp.json', 'CLAUDE.md'])
    rmSync(join(dir, path), { recursive: true });
  expect(installer(dir, ['--yes']).output).not.toMatch(/doubled|dead|set up by|no verify fence/);
  expect(doctor(dir).errors).toBe('');
});

test('a claude-orchestration-template project carries its notes over, and is told what is doubled or dead', () => {
  const { dir, output, takeOurs } = adopt(ORCHESTRATION_TEMPLATE);
  expect(read(dir, '.agent-harness/notes/conventions.md')).toBe(ORCHESTRATION_TEMPLATE['.claude/docs/conventions.md']);
  expect(hook(dir, 'claude', { hook_event_name: 'SessionStart' }).stdout).toContain('장바구니 합계를 고친다.');
  expect(readJson(dir, '.claude/settings.json').hooks.Stop).toHaveLength(2);
  for (const told of [/SessionStart hook .*doubled/, /Stop is doubled/, /CLAUDE_TOOL_INPUT` is dead/, /cart\.draft/]) {
    expect(output).toMatch(told);
  }
  expect(output).toMatch(/\*secret\*.*hide source files/);

  expect(installer(dir, takeOurs)).toMatchObject({ code: 0 });
  const { errors, notices } = doctor(dir);
  expect(errors).toBe('');
  expect(notices).not.toContain('set up by');
  expect(notices).toMatch(/call-gemini\.sh: Doubled/);
});

test.each([
  ['cross-agent-harness', CROSS_AGENT_HARNESS],
  ['claude-orchestration-template', ORCHESTRATION_TEMPLATE],
])('remove gives a %s project its bytes back', (_name, kit) => {
  const dir = repository(kit);
  const before = tree(dir);
  installer(dir, ['--yes']);
  installer(dir, ['remove', '--yes']);
  expect(tree(dir)).toEqual(before);
});

test("nothing of ours is taken for an older kit's", () => {
  const dir = repository({ 'scripts/invoke-claude-review.ps1': '', '.claude/scripts/call-codex.sh': '' });
  installer(dir, ['--yes', '--with', 'routing']);
  expect(installer(dir, ['--yes']).output).not.toMatch(/set up by|dead/);
});
