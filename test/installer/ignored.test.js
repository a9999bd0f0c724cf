import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { commit, folder, git, installed, installer, read, repository, tree, write } from '../support/project.js';
import { paths, REVIEWER, run, SETTINGS } from './runs.js';

const IGNORING = { '.gitignore': '/.claude\n/.codex\n' };
const [RULE, TEMPLATE] = ['.claude/rules/team.md', 'kit/.claude/rules/team.md.hbs'];

function cloneOf(dir) {
  const clone = folder();
  git(clone, 'clone', '-q', dir, '.');
  return clone;
}

test('personal instruction files leave no trace in what is shared', () => {
  const personal = { 'CLAUDE.local.md': 'Mine.\n', 'AGENTS.override.md': 'Mine.\n' };
  const shared = { '.gitignore': Object.keys(personal).join('\n'), 'AGENTS.md': '# Ours\n', '.prettierrc': '{}\n' };
  run(cloneOf(installed({ ...personal, ...shared })), ['--check']);
});

test('a file that our own exception shares counts as shared from the first run', () => {
  const dir = repository({ '.gitignore': '[Rr]elease/\n' });
  expect(run(dir, ['--with', 'workflows']).notices.join('\n')).not.toContain('teammates');
  run(dir, ['--check']);
});

test('a clone without the ignored CLAUDE.md passes --check, and gets it from a plain run', () => {
  const clone = cloneOf(installed({ '.gitignore': 'CLAUDE.md\n' }));
  run(clone, ['--check']);
  expect(paths(run(clone).changes)).toContain('CLAUDE.md');
});

describe("where git ignores the clients' folders", () => {
  test('a fresh clone passes --check, fails doctor, and gets a working install from a plain run', () => {
    const dir = installed(IGNORING);
    const clone = cloneOf(dir);
    run(clone, ['--check']);
    expect(installer(clone, ['doctor']).code).toBe(1);
    expect(run(clone).deleted).toEqual([]);
    expect(tree(clone)).toEqual(tree(dir));
    expect(git(clone, 'status', '--porcelain')).toBe('');
  });

  test('a file deleted in this clone stays deleted', () => {
    const dir = installed(IGNORING);
    rmSync(join(dir, REVIEWER));
    expect(run(dir)).toMatchObject({ changes: [], deleted: [{ path: REVIEWER }] });
  });

  test("a teammate's upgrade does not make this clone's older files look edited", () => {
    const dir = installed({ ...IGNORING, [TEMPLATE]: 'Old.\n' }, ['--templates', 'kit']);
    const clone = cloneOf(dir);
    run(clone);
    write(dir, { [TEMPLATE]: 'New.\n' });
    run(dir);
    commit(dir);
    git(clone, 'pull', '-q');
    expect(run(clone).kept).toEqual([]);
    expect(read(clone, RULE)).toBe('New.\n');
  });

  test('files that were shared once and ignored later come back in a clone', () => {
    const dir = installed();
    write(dir, IGNORING);
    git(dir, 'rm', '-rq', '--cached', '.claude');
    commit(dir);
    const clone = cloneOf(dir);
    run(clone);
    expect(existsSync(join(clone, SETTINGS))).toBe(true);
  });

  test('once they are no longer ignored, the shared lock takes their records', () => {
    const dir = installed(IGNORING);
    write(dir, { '.gitignore': '' });
    expect(paths(run(dir).changes)).toEqual(['.agent-harness/local/lock.json', '.agent-harness/lock.json']);
    commit(dir);
    expect(run(cloneOf(dir), ['remove']).changes).toContainEqual({ path: SETTINGS, action: 'delete' });
  });

  test('remove gives back the same bytes', () => {
    const dir = repository(IGNORING);
    const before = tree(dir);
    run(dir);
    run(dir, ['remove']);
    expect(tree(dir)).toEqual(before);
  });
});
