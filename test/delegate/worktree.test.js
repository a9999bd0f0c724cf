import { join } from 'node:path';
import { expect, test } from 'vitest';
import { commit, configure, folder, git, installer, read, repository, write } from '../support/project.js';
import { LINES, PATIENTLY, stage } from './stage.js';

const ISOLATED = ['delegate', '--worktree'];
const edited = (line, text) => LINES.replace(`line ${line}\n`, `${text}\n`);
const worktrees = (dir) => git(dir, 'worktree', 'list').split('\n').length - 1;

/** Starts one delegate for each set of files, and lets them end only once all have begun. */
async function inParallel(...writes) {
  const staged = stage({
    codex: writes.map((files, i) => ({ when: `task ${i}`, write: files, answer: 'ok', waitFor: 'go' })),
  });
  const runs = writes.map((_, index) => staged.start(ISOLATED, `task ${index}`));
  await expect.poll(staged.calls, PATIENTLY).toHaveLength(writes.length);
  expect(git(staged.dir, 'status', '--porcelain')).toBe('');
  staged.release('go');
  return { ...staged, runs, codes: await Promise.all(runs.map(({ exit }) => exit)) };
}

test('starts from the uncommitted work without secrets, and leaves branches and the index alone', () => {
  const script = {
    answer: 'ok',
    read: ['src/a.txt', 'draft.txt', '.env', 'tls.key'],
    write: { 'draft.txt': null, 'b/é c.bin': '\0\x01' },
  };
  const { dir, json, calls, exists } = stage({ codex: script });
  write(dir, { 'src/a.txt': 'staged', 'draft.txt': 'draft', 'tls.key': 'private' });
  git(dir, 'add', 'src/a.txt');
  const refs = git(dir, 'show-ref');
  expect(json(ISOLATED)).toMatchObject({ code: 0, changedFiles: ['b/é c.bin', 'draft.txt'] });
  expect(calls()[0].saw).toEqual(['staged', 'draft', null, null]);
  expect(read(dir, 'b/é c.bin')).toBe('\0\x01');
  expect(exists('draft.txt')).toBe(false);
  expect(git(dir, 'diff', '--cached', '--name-only')).toBe('src/a.txt');
  expect(git(dir, 'show-ref')).toBe(refs);
  expect(worktrees(dir)).toBe(0);
});

test('merges parallel delegates, also within one file', async () => {
  const { dir, codes } = await inParallel(
    { 'src/a.txt': edited(2, 'first'), 'same.txt': 'x' },
    { 'src/a.txt': edited(18, 'second'), 'same.txt': 'x' },
  );
  expect(codes).toEqual([0, 0]);
  expect(read(dir, 'src/a.txt')).toBe(edited(2, 'first').replace('line 18', 'second'));
  expect(worktrees(dir)).toBe(0);
});

test.each([
  ['edit one line', edited(2, 'one'), edited(2, 'two')],
  ['edit and delete a file', edited(2, 'one'), null],
])('names the conflict, merges nothing and keeps the work when two %s', async (_, ...texts) => {
  const { dir, codes, runs, exists } = await inParallel(
    ...texts.map((text, i) => ({ 'src/a.txt': text, [`${i}.txt`]: 'mine' })),
  );
  expect(codes.toSorted()).toEqual([0, 1]);
  const loser = codes.indexOf(1);
  expect(runs[loser].output).toContain('Conflict in src/a.txt.');
  expect(exists('src/a.txt') ? read(dir, 'src/a.txt') : null).toBe(texts[1 - loser]);
  expect(exists(`${loser}.txt`)).toBe(false);
  expect(read(dir, `${/kept in (\S+)\./.exec(runs[loser].output)[1]}/${loser}.txt`)).toBe('mine');
});

test("keeps a failed run's changes unmerged, and removes a worktree that holds none", () => {
  const { dir, json, exists } = stage({
    codex: [{ when: 'half', error: 'boom', write: { 'half.txt': 'x' } }, { error: 'boom' }],
  });
  expect(json(ISOLATED).code).toBe(1);
  expect(worktrees(dir)).toBe(0);
  const { worktree } = json(ISOLATED, 'half');
  expect(read(dir, `${worktree}/half.txt`)).toBe('x');
  expect(exists('half.txt')).toBe(false);
});

test('brings back what the delegate committed, and keeps ignored files that it wrote', () => {
  const script = {
    answer: 'ok',
    write: { 'src/a.txt': 'new', 'out/findings.log': 'kept' },
    git: [['commit', '-qam', 'x']],
  };
  const { dir, json } = stage({ codex: script });
  const { leftovers } = json(ISOLATED);
  expect(read(dir, 'src/a.txt')).toBe('new');
  expect(read(dir, `${leftovers}/out/findings.log`)).toBe('kept');
});

test.each([[[]], [[['add', 'lib']]]])('keeps a repository that the delegate made inside, after git %j', (staging) => {
  const inner = ['init -q', 'add .', 'commit -qm x'].map((command) => ['-C', 'lib', ...command.split(' ')]);
  const { dir, json } = stage({ codex: { answer: 'ok', write: { 'lib/x.txt': 'x' }, git: [...inner, ...staging] } });
  expect(read(dir, `${json(ISOLATED).leftovers}/lib/x.txt`)).toBe('x');
});

test.each([
  ['an ignored file where it made a folder', { 'out.log': 'mine' }, { 'out.log/x.txt': 'x' }, 'out.log'],
  ['a folder of ignored files where it made a file', { 'out/a.log': 'mine' }, { out: 'x' }, 'out'],
])('names %s as a conflict, and keeps both', (_, mine, theirs, path) => {
  const { dir, json } = stage({ codex: { answer: 'ok', write: { '.gitignore': '.env\n', ...theirs } } });
  write(dir, mine);
  const { conflicts, worktree } = json(ISOLATED);
  expect(conflicts).toEqual([path]);
  expect(read(dir, Object.keys(mine)[0])).toBe('mine');
  expect(read(join(dir, worktree), Object.keys(theirs)[0])).toBe('x');
});

test('brings back a folder that became a file, and a file that became a folder', () => {
  const { dir, run } = stage({
    codex: [
      {
        when: 'flatten',
        answer: 'ok',
        git: [
          ['mv', 'src/a.txt', 'a'],
          ['clean', '-fdq'],
          ['mv', 'a', 'src'],
        ],
      },
      { answer: 'ok', write: { src: null, 'src/b.txt': 'b' } },
    ],
  });
  expect(run(ISOLATED, 'flatten').code).toBe(0);
  expect(read(dir, 'src')).toBe(LINES);
  expect(run(ISOLATED).code).toBe(0);
  expect(read(dir, 'src/b.txt')).toBe('b');
});

test("keeps what the delegate wrote into a submodule's empty folder", () => {
  const { dir, json } = stage({ codex: { answer: 'ok', write: { 'vendor/x.txt': 'x' } } });
  git(dir, 'clone', '-q', repository({ 'lib.txt': 'lib' }), 'vendor');
  commit(dir);
  expect(read(dir, `${json(ISOLATED).leftovers}/vendor/x.txt`)).toBe('x');
});

test('fails a read-only run that wrote, and merges nothing', () => {
  const { json, exists } = stage({ codex: { answer: 'ok', write: { 'x.txt': 'x' } } });
  expect(json([...ISOLATED, '--read-only'])).toMatchObject({ code: 1, message: expect.stringContaining('read-only') });
  expect(exists('x.txt')).toBe(false);
});

test('keeps CRLF in a checkout that converts line endings', () => {
  const crlf = (text) => text.replaceAll('\n', '\r\n');
  const { dir, run } = stage({ codex: { answer: 'ok', write: { 'src/a.txt': crlf(edited(2, 'new')) } } });
  git(dir, 'config', 'core.autocrlf', 'true');
  write(dir, { 'src/a.txt': crlf(LINES) });
  expect(run(ISOLATED).code).toBe(0);
  expect(read(dir, 'src/a.txt')).toBe(crlf(edited(2, 'new')));
});

test('leaves no worktree behind when the daily cap refuses the call', () => {
  const { dir, run } = stage({ codex: { answer: 'ok' } });
  configure(dir, { routing: { dailyCap: { calls: 0 } } });
  expect(run(ISOLATED).code).toBe(2);
  expect(worktrees(dir)).toBe(0);
});

test('carries a personal install along, in a project that is one folder of a repository', () => {
  const dir = join(repository({ 'app/a.txt': 'a', 'other.txt': 'o' }), 'app');
  installer(dir, ['.', '--yes', '--local']);
  const script = { answer: 'ok', read: ['.agent-harness/hook.cjs'], write: { 'a.txt': 'b' } };
  const { json, calls } = stage({ codex: script }, dir);
  const result = json(ISOLATED);
  expect(result).toMatchObject({ code: 0, changedFiles: ['a.txt'] });
  expect(result.leftovers).toBeUndefined();
  expect(calls()[0].saw).toEqual([read(dir, '.agent-harness/hook.cjs')]);
  expect(git(dir, 'status', '--porcelain')).toBe('M app/a.txt');
});

test('works before the first commit', () => {
  const dir = folder();
  git(dir, 'init', '-q');
  installer(dir, ['--yes']);
  expect(stage({ codex: { answer: 'ok', write: { 'a.txt': 'a' } } }, dir).run(ISOLATED).code).toBe(0);
  commit(dir);
  expect(git(dir, 'show', 'HEAD:a.txt')).toBe('a');
});
