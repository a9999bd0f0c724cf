import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { plainEmail } from '../../src/runtime/contract/git-files.ts';
import { ENV, folder, git } from '../support/project.js';

function configured(settings) {
  const dir = folder();
  git(dir, 'init', '-q');
  appendFileSync(join(dir, '.git', 'config'), settings);
  return dir;
}

test.each([
  '',
  '[user]\n\temail = first@example.com\n[core]\n[USER]\r\n\tEmail=last+git@example.com\r\n',
  '[user] email = inline@example.com\n',
  '[user]\n\t# email = old@example.com\n[user "work"]\n\temail = a@example.com\n[github]\n\temail = b@example.com\n',
])("the address read from %j is git's own", (settings) => {
  const dir = configured(settings);
  expect(plainEmail(dir, ENV)).toBe(git(dir, 'config', 'user.email'));
});

test.each([
  ['[includeIf "gitdir:~/work/"]\n\tpath = work.inc\n', {}],
  ['[author]\n\temail = author@example.com\n', {}],
  ['[user]\n\temail = "quoted@example.com" ; not=this@example.com\n', {}],
  ['', { GIT_AUTHOR_EMAIL: 'env@example.com' }],
  ['', { GIT_CONFIG_GLOBAL: 'other' }],
])('%j with %j is left to git', (settings, env) => {
  expect(plainEmail(configured(settings), { ...ENV, ...env })).toBeUndefined();
});
