import { expect, test } from 'vitest';
import { parseFences } from '../../src/runtime/contract/profile.ts';
import { installed, read } from '../support/project.js';
import { MONOREPO, STACKS, under } from '../support/stacks.js';

const profileOf = (files) => read(installed(files), '.claude/rules/project-collaboration-profile.md');

test("two stacks share one always-loaded profile, with each one's risks under its name", () => {
  const profile = profileOf(MONOREPO);
  expect(profile).toMatch(/^# /);
  expect(profile).toMatch(/^- Next\.js\n {2}- The server and client boundary/m);
  expect(profile.match(/^- Hand off: .*/m)[0].match(/tests/g)).toHaveLength(1);
});

test('a long profile keeps all its text, and loads with the first file that is opened', () => {
  const ids = ['aspnet', 'electron', 'nextjs', 'django'];
  const profile = profileOf(Object.assign({}, ...ids.map((id) => under(`apps/${id}`, STACKS[id]))));
  expect(profile).toMatch(/^---\npaths:\n {2}- "\*\*\/\*"\n---\n/);
  for (const risk of ['Over-posting', 'Auto-update', 'NEXT_PUBLIC_', 'csrf_exempt']) expect(profile).toContain(risk);
  expect(parseFences(profile)).toHaveLength(ids.length);
});
