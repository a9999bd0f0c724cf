import { expect, test } from 'vitest';
import { folder, installer, read, write } from '../support/project.js';

const PROFILE = '.claude/rules/project-collaboration-profile.md';
const manifest = (scripts) => ({ 'package.json': { name: 'shop', scripts } });

test('a new stack and new commands are shown as lines to add, and the profile stays as it is', () => {
  const dir = folder(manifest({ test: 'node --test' }));
  expect(installer(dir, ['--yes']).output).not.toContain('Add these lines');
  expect(installer(dir, ['--yes']).output).not.toContain('Add these lines');
  const profile = read(dir, PROFILE);

  write(dir, { ...manifest({ test: 'node --test', lint: 'eslint .' }), 'api/go.mod': 'module api\n\ngo 1.22\n' });
  const { code, output } = installer(dir, ['--yes']);
  expect(code).toBe(0);
  expect(read(dir, PROFILE)).toBe(profile);
  expect(output).toMatch(/uses Go, which the profile does not name/);
  expect(output).toMatch(/```sh verify api\/\*\*\n\s+cd api && go /);
  expect(output).toMatch(/^\s+npm run lint$/m);
  expect(output).not.toMatch(/^\s+npm test$/m);

  write(dir, { [PROFILE]: `${profile}\nStack: Go.\n\n${output.match(/```sh verify[\s\S]*?```/g).join('\n\n')}\n` });
  expect(installer(dir, ['--yes']).output).not.toContain('Add these lines');
});

test('a command that is reworded, chained or commented out is not offered again', () => {
  const fence = '```sh verify\r\nnpm run lint && npm run test -- --bail\r\n# npm run build\r\n```\r\n';
  const dir = folder({
    ...manifest({ test: 'node --test', lint: 'eslint .', build: 'tsc' }),
    [PROFILE]: `# 店\r\n\r\nNode.js のプロジェクト。\r\n\r\n${fence}`,
  });
  expect(installer(dir, ['--yes']).output).not.toContain('Add these lines');
});

test('a fence that is never closed is named, and the install goes on', () => {
  const dir = folder({ [PROFILE]: '# Shop\n\n```sh verify\nnpm test\n' });
  const { code, output } = installer(dir, ['--yes']);
  expect(output).toContain(`${PROFILE}:3 opens a verify fence that is never closed`);
  expect(code).toBe(0);
});
