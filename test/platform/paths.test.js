import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { removeFile, removeTree } from '../../src/base/removal.ts';
import { projectPath } from '../../src/runtime/project.ts';
import { folder, tree } from '../support/project.js';

test("a file is the project's under any spelling of the root, as with /tmp and /private/tmp on macOS", () => {
  const root = folder({ 'src/a.js': '' });
  const alias = join(folder(), 'alias');
  symlinkSync(root, alias, 'junction');
  expect(projectPath(root, join(alias, 'src', 'new.js'))).toBe('src/new.js');
  expect(projectPath(alias, join(root, 'src', 'a.js'))).toBe('src/a.js');
  expect(projectPath(alias, join(folder(), 'a.js'))).toBeUndefined();
});

test('removal takes a folder with a name that is not ASCII, and of a link in it only the link', () => {
  const root = folder({ '가게/a/b.txt': '', 'kept/c.txt': 'c' });
  symlinkSync(join(root, 'kept'), join(root, '가게', 'link'), 'junction');
  expect(() => removeFile(join(root, '가게'))).toThrow();
  for (const remove of [removeTree, removeTree, removeFile]) remove(join(root, '가게'));
  expect(tree(root)).toEqual({ 'kept/': '', 'kept/c.txt': 'c' });
});
