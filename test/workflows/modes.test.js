import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { load } from 'js-yaml';
import { beforeAll, beforeEach, expect, test } from 'vitest';
import { configure, git, installed, installer, read, write } from '../support/project.js';
import { conversation, loopProject } from './fixture.js';

const SKILLS = 'ultrawork ralph autopilot ralplan ccg team cancel note learner release trace harness-doctor'.split(' ');

let dir;
let chat;
beforeAll(() => {
  dir = loopProject(['--without', 'team']);
});
beforeEach(() => {
  git(dir, 'checkout', '-q', '.');
  chat = conversation(dir);
});

test.each(SKILLS)('the %s skill says its purpose, when to use it and when not, its rules and its steps', (name) => {
  const text = read(dir, `.claude/skills/${name}/SKILL.md`);
  expect(load(text.split('---\n')[1])).toMatchObject({ name, description: expect.any(String) });
  expect(text).toMatch(/Purpose:[\s\S]*Use when[\s\S]*Do not use[\s\S]*## Rules[\s\S]*## Steps/);
  expect(text).not.toMatch(/spec new|CURRENT_TASK/);
});

test('the user sees which mode started and how to cancel it, and the model gets the guarantee first', () => {
  const { notice, context } = chat.prompt('ulw ralph fix it');
  expect(notice).toMatch(/ralph \+ ultrawork started.*cancelomc/);
  expect(context).toMatch(/# Ralph[\s\S]*# Ultrawork/);
  expect(context).not.toContain('disable-model-invocation');
});

test('a command starts the loop, and the hook adds only what the client has not loaded', () => {
  const { context } = chat.prompt('/ralph fix it');
  expect(context).toContain('# Ultrawork');
  expect(context).not.toContain('# Ralph');
  expect(chat.stop().refusal).toContain('iteration 2');
});

test('a mode without a guarantee holds no stop, and lasts one turn', () => {
  chat.prompt('ulw fix it');
  expect(chat.stop()).toEqual({});
  expect(chat.prompt('cancelomc').notice).toContain('nothing to cancel');
});

test("a team's keyword brings its own skill, and one too long for the hook is named by its path", () => {
  configure(dir, { workflows: { keywords: { audit: ['seccheck'], long: ['deepdive'], absent: ['nowhere'] } } });
  write(dir, {
    '.claude/skills/audit/SKILL.md': '\uFEFF---\r\nname: audit\r\n---\r\nCheck every query.\r\n',
    '.agents/skills/long/SKILL.md': 'x'.repeat(20_000),
  });
  expect(chat.prompt('seccheck the login').context).toMatch(/audit started.*\n\nCheck every query\.$/);
  expect(chat.prompt('deepdive the login').context).toContain('Read .agents/skills/long/SKILL.md');
  expect(chat.prompt('nowhere fix it').notice).toContain('"absent", but there is no such skill');
});

test('a mode whose skill was deleted is off', () => {
  for (const client of ['.claude', '.agents']) rmSync(join(dir, client, 'skills/autopilot'), { recursive: true });
  expect(chat.prompt('autopilot build it')).toEqual({});
});

test("no mode starts in a delegate, from a subagent's result, with the switch off or without the pack", () => {
  expect(conversation(dir, 'codex', { env: { AGENT_HARNESS_DELEGATE: '1' } }).prompt('ralph fix it')).toEqual({});
  expect(chat.prompt('<task-notification>\n<result>Done.\nralph fix it</result>\n</task-notification>')).toEqual({});
  configure(dir, { hooks: { keywords: false } });
  expect(chat.prompt('ralph fix it')).toEqual({});
  configure(dir, { hooks: {}, packs: ['core'] });
  expect(chat.prompt('ralph fix it')).toEqual({});
});

test('an ignore rule for release builds does not keep the release skill from teammates', () => {
  const project = installed({ '.gitignore': '[Dd]ebug/\r\n[Rr]elease/\r\n' }, ['--with', 'workflows']);
  expect(git(project, 'ls-files', '*/release/*').split('\n')).toHaveLength(2);
  expect(installer(project, ['remove', '--yes']).code).toBe(0);
  expect(readdirSync(project).sort()).toEqual(['.git', '.gitignore']);
});
