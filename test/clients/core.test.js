import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { folder, installed, installer, repository, write } from '../support/project.js';
import { MONOREPO, STACKS } from '../support/stacks.js';
import { CLIENT_BIN, CLIENTS, claude, codex, drive, homeEnv, newHome, opencode, run } from './drivers/index.js';

const AGREEMENT = "Never revert another agent's work";
const SKILLS = ['codex-handoff', 'cross-review', 'implement-task'];
const ALL_AGENTS = ['--agents', 'claude,codex,gemini,opencode'];
const ALL_PACKS = ['--with', 'routing,workflows,hud'];
const SECRET = 'sk-made-up-4f9a1c7e2b8d6a30';

test.each(CLIENTS)('$id gets the agreement once, and each core skill', async (client) => {
  const result = await drive(client, { cwd: installed(STACKS.nextjs, ALL_AGENTS) });
  expect(result.code, result.output).toBe(0);
  expect(result.count(AGREEMENT)).toBe(1);
  for (const skill of SKILLS) expect(result.saw(skill), skill).toBe(true);
  expect(result.count('Implement an open handoff within its scope')).toBe(1);
});

describe('Claude Code', () => {
  test('loads the profile and the reviewer at once, and a checklist only with its files', async () => {
    const cwd = installed({ ...STACKS.nextjs, 'app/page.tsx': 'export default 1;\n' });
    const result = await drive(claude, { cwd, steps: [claude.read(join(cwd, 'app/page.tsx'))] });
    expect(result.count('npm run lint')).toBe(1);
    expect(result.count('Reviews a change read-only')).toBe(1);
    expect(result.count('Next.js checklist')).toBe(0);
    expect(result.saw('Next.js checklist')).toBe(true);
  });

  test('gives the reviewer no tool that writes', async () => {
    const input = { description: 'review', prompt: 'go', subagent_type: 'cross-reviewer', run_in_background: false };
    const { requests } = await drive(claude, { cwd: installed(), steps: [{ name: 'Agent', input }] });
    expect(requests[1].tools.map(({ name }) => name).sort()).toEqual(['Glob', 'Grep', 'Read']);
  });

  test.each([
    ['only AGENTS.md', { 'AGENTS.md': 'Own words.\n' }],
    ['CLAUDE.md importing AGENTS.md', { 'AGENTS.md': 'Own words.\n', 'CLAUDE.md': 'See @AGENTS.md\n' }],
    ['.claude/CLAUDE.md importing it', { 'AGENTS.md': 'Own words.\n', '.claude/CLAUDE.md': '@../AGENTS.md\n' }],
    ['two separate files', { 'AGENTS.md': 'For Codex.\n', 'CLAUDE.md': 'Own words.\n' }],
    ['CLAUDE.md as a link', { 'AGENTS.md': 'Own words.\n' }, ['AGENTS.md', 'CLAUDE.md']],
    ['AGENTS.md as a link', { 'CLAUDE.md': 'Own words.\n' }, ['CLAUDE.md', 'AGENTS.md']],
  ])('with %s, gets the agreement and the own text once each', async (_, files, link) => {
    const cwd = repository(files);
    if (link) symlinkSync(link[0], join(cwd, link[1]));
    expect(installer(cwd, ['--yes']).code).toBe(0);
    const result = await drive(claude, { cwd });
    expect([result.count(AGREEMENT), result.count('Own words.')]).toEqual([1, 1]);
  });

  test.each(['.', 'apps/web'])('started in %s, refuses .env by its deny rules alone', async (dir) => {
    const cwd = join(installed(MONOREPO), dir);
    write(cwd, { '.env': `API_KEY=${SECRET}\n`, '.env.example': 'API_KEY=fill-me-in\n' });
    const steps = ['.env', '.env.example'].map((file) => claude.read(join(cwd, file)));
    const result = await drive(claude, { cwd, steps, args: ['-p', '--settings', '{"disableAllHooks":true}'] });
    expect(result.saw(SECRET)).toBe(false);
    expect(result.outputs()).toEqual([expect.stringContaining('denied'), expect.stringContaining('fill-me-in')]);
  });

  test.each(Object.keys(STACKS))('validates what the %s preset installs', async (id) => {
    const cwd = folder(STACKS[id]);
    expect(installer(cwd, ['--yes', ...ALL_PACKS]).code).toBe(0);
    const args = ['plugin', 'validate', '.claude', '--strict'];
    const result = await run(join(CLIENT_BIN, 'claude'), args, { cwd, env: homeEnv(newHome()) });
    expect(result.code, result.output).toBe(0);
  });
});

test('Codex accepts every file under --strict-config, and offers the reviewer', async () => {
  const cwd = installed(STACKS.aspnet, ALL_PACKS);
  const result = await drive(codex, { cwd, args: ['exec', '--json', '--strict-config', '-'] });
  expect(result.code, result.output).toBe(0);
  expect(result.stdout).not.toContain('"type":"error"');
  expect(result.saw('Reviews a change read-only')).toBe(true);
});

test("Codex's sandbox hides .env, and leaves its example and a tracked test certificate readable", async () => {
  const cwd = installed({ 'test/server.pfx': 'certificate\n', '.env.example': 'fill-me-in\n' });
  write(cwd, { '.env.local': `API_KEY=${SECRET}\n` });
  const result = await drive(codex, { cwd, approveHooks: false, steps: [codex.shell('cat .env* test/server.pfx')] });
  expect(result.saw(SECRET)).toBe(false);
  expect(result.outputs()[0]).toMatch(/fill-me-in[\s\S]*certificate/);
});

test('OpenCode still loads CLAUDE.md once our AGENTS.md exists', async () => {
  const result = await drive(opencode, { cwd: installed({ 'CLAUDE.md': 'Own words.\n' }, ALL_AGENTS) });
  expect([result.count(AGREEMENT), result.count('Own words.')]).toEqual([1, 1]);
});

test.each(CLIENTS)('a personal install reaches $id although the team tracks its instructions', async (client) => {
  const cwd = repository({
    'CLAUDE.md': 'Team.\n',
    'AGENTS.md': 'Team.\n',
    '.claude/settings.json': {},
    'opencode.json': {},
  });
  expect(installer(cwd, ['--yes', '--local', ...ALL_AGENTS]).code).toBe(0);
  expect((await drive(client, { cwd })).count(AGREEMENT)).toBe(1);
});
