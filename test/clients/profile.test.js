import { join } from 'node:path';
import { expect, test } from 'vitest';
import { installed } from '../support/project.js';
import { STACKS, under } from '../support/stacks.js';
import { claude, drive } from './drivers/index.js';

test('Claude Code loads a long profile with the first file that it reads', async () => {
  const apps = ['aspnet', 'electron', 'nextjs'].map((id) => under(`apps/${id}`, STACKS[id]));
  const cwd = installed(Object.assign({ 'README.md': 'A shop.\n' }, ...apps));
  const result = await drive(claude, { cwd, steps: [claude.read(join(cwd, 'README.md'))] });
  expect(result.count('Over-posting')).toBe(0);
  expect(result.saw('Over-posting')).toBe(true);
});
