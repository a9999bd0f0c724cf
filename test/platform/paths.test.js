import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { projectPath } from '../../src/runtime/project.ts';
import { folder } from '../support/project.js';

test("a file is the project's under any spelling of the root, as with /tmp and /private/tmp on macOS", () => {
  const root = folder({ 'src/a.js': '' });
  const alias = join(folder(), 'alias');
  symlinkSync(root, alias, 'junction');
  expect(projectPath(root, join(alias, 'src', 'new.js'))).toBe('src/new.js');
  expect(projectPath(alias, join(root, 'src', 'a.js'))).toBe('src/a.js');
  expect(projectPath(alias, join(folder(), 'a.js'))).toBeUndefined();
});
