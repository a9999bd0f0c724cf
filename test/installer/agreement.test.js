import { describe, expect, test } from 'vitest';
import { folder, read, tree } from '../support/project.js';
import { link, run } from './runs.js';

const RULE = '.claude/rules/cross-agent-harness.md';
const holdsAgreement = (dir, path) => read(dir, path).split('## Working agreement').length === 2;
const isAlwaysLoaded = (dir) => !read(dir, RULE).startsWith('---\npaths:');

/** Installs, checks that a second run has nothing to do, and that a removal after `look` restores the bytes. */
function whileInstalled(dir, agents, look) {
  const before = tree(dir);
  run(dir, ['--agents', agents]);
  run(dir, ['--check']);
  look();
  run(dir, ['remove']);
  expect(tree(dir)).toEqual(before);
}

describe.skipIf(process.platform === 'win32')('a file that two clients share holds the agreement once', () => {
  test.each([
    ['CLAUDE.md', 'AGENTS.md', {}, 'claude,codex'],
    ['AGENTS.md', 'CLAUDE.md', { 'CLAUDE.md': '' }, 'claude,codex'],
    ['GEMINI.md', 'CLAUDE.md', { 'CLAUDE.md': '# Mine\n' }, 'claude,codex,gemini'],
    ['CLAUDE.md', 'GEMINI.md', { 'GEMINI.md': '# Mine\n' }, 'claude,gemini'],
    ['AGENTS.md', 'rules.md', { 'rules.md': '# Mine\n', 'CLAUDE.md': '@rules.md\n' }, 'claude,codex'],
  ])('where %s links to %s among %j', (from, to, files, agents) => {
    const dir = folder(files);
    link(dir, from, to);
    whileInstalled(dir, agents, () => expect([holdsAgreement(dir, to), isAlwaysLoaded(dir)]).toEqual([true, false]));
  });
});

test.each([
  ['AGENTS.override.md', 'codex', {}],
  ['CLAUDE.local.md', 'claude,codex', { 'AGENTS.md': '# Ours\n' }],
  ['CONTEXT.md', 'gemini', { '.gemini/settings.json': { context: { fileName: 'CONTEXT.md' } } }],
])('%s gets the agreement where a client reads it in place of the usual file', (path, agents, files) => {
  const dir = folder({ ...files, [path]: '# Mine\n' });
  whileInstalled(dir, agents, () => expect(holdsAgreement(dir, path)).toBe(true));
});
