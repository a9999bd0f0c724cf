import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { format } from 'prettier';
import { describe, expect, test } from 'vitest';
import { addOrigin, commit, folder, git, harness, installer, read, repository, write } from '../support/project.js';
import {
  APPROVAL,
  as,
  editLog,
  fence,
  gate,
  LOG,
  must,
  open,
  PROFILE,
  project,
  review,
  verifyAndApprove,
} from './fixture.js';

const finding = (severity) => ({ severity, file: 'src/cart.js', line: 3, summary: 'Rounds down' });
const scopeDetail = (dir, ...args) => gate(dir, ...args).conditions.find(({ name }) => name === 'scope').detail;

function clone(dir, ...flags) {
  const copy = folder();
  git(copy, 'clone', '-q', ...flags, pathToFileURL(dir).href, '.');
  git(copy, 'config', 'user.email', 'ci@example.com');
  return copy;
}

describe('evidence', () => {
  test('opens the gate, survives a commit, and goes stale with one more edit', () => {
    const dir = project();
    open(dir);
    write(dir, { 'src/cart.js': 'totals\n', 'src/tax.js': 'tax\n' });
    expect(gate(dir)).toMatchObject({ code: 1, unmet: ['verify', 'review'], next: expect.stringMatching(/ verify$/) });
    must(dir, ['verify']);
    expect(gate(dir)).toMatchObject({ unmet: ['review'], next: expect.stringMatching(/ review$/) });
    review(dir, 'claude');
    commit(dir);
    write(dir, { '.agent-harness/notes/idea.md': 'idea\n', '.env': 'A=1\n', 'out/build.js': 'built\n' });
    expect([gate(dir).code, gate(dir, '--ref', 'HEAD').code]).toEqual([0, 0]);
    write(dir, { 'src/tax.js': 'more tax\n' });
    expect(gate(dir)).toMatchObject({ code: 1, unmet: ['verify', 'review'], differing: ['src/tax.js'] });
    expect(gate(dir, '--ref', 'HEAD').code).toBe(0);
  });

  test('for the working tree does not cover a commit of part of it', () => {
    const dir = project();
    open(dir);
    write(dir, { 'src/cart.js': 'totals\n', 'src/tax.js': 'tax\n' });
    verifyAndApprove(dir);
    git(dir, 'commit', '-qam', 'part');
    expect(gate(dir).code).toBe(0);
    expect(harness(dir, ['gate', '--ref', 'HEAD'])).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('differ from the checked content: src/tax.js'),
    });
  });

  test('stays on this machine where no handoff is open, and any reviewer counts', () => {
    const dir = project();
    verifyAndApprove(dir, 'codex');
    expect(gate(dir)).toMatchObject({ code: 0, handoffOpen: false });
    expect(git(dir, 'status', '--porcelain')).toBe('');
  });

  test("of another branch is read from that branch's commit", () => {
    const dir = project();
    git(dir, 'switch', '-qc', 'feature');
    open(dir);
    write(dir, { 'src/cart.js': 'totals\n' });
    verifyAndApprove(dir);
    commit(dir);
    git(dir, 'switch', '-q', 'main');
    expect([gate(dir).code, gate(dir, '--ref', 'feature').code]).toEqual([1, 0]);
  });

  test('is refused for a ref that does not exist, or a loose word', () => {
    const dir = project();
    expect(harness(dir, ['gate', '--ref', 'nope'])).toMatchObject({ code: 2, stderr: expect.stringContaining('nope') });
    expect(harness(dir, ['gate', 'main']).code).toBe(2);
  });

  test('is not asked for in vain where the profile has no fence', () => {
    const dir = project({ [PROFILE]: '# Profile\n' });
    open(dir);
    expect(gate(dir)).toMatchObject({ code: 1, noFence: true, next: expect.stringContaining(PROFILE) });
  });
});

describe('reviews', () => {
  test('count from the cross-reviewer, but not from the implementer under any spelling', () => {
    const dir = project();
    open(dir, { to: 'claude' });
    verifyAndApprove(dir, 'Claude Code');
    expect(gate(dir).unmet).toEqual(['review']);
    review(dir, 'cross-reviewer', APPROVAL, as('claude'));
    expect(harness(dir, ['gate'])).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('cross-reviewer: approve, recorded by claude'),
    });
  });

  test("block until that reviewer's latest verdict has no objection", () => {
    const dir = project();
    open(dir);
    verifyAndApprove(dir);
    review(dir, 'gemini', { verdict: 'request-changes', findings: [finding('minor')] });
    expect(gate(dir).unmet).toEqual(['findings']);
    review(dir, 'gemini', { verdict: 'approve', findings: [finding('critical')] });
    expect(gate(dir).unmet).toEqual(['findings']);
    review(dir, 'gemini', { verdict: 'approve', findings: [finding('major')] });
    expect(gate(dir)).toMatchObject({ code: 0, reviews: [{ by: 'claude' }, { findings: [finding('major')] }] });
  });

  test('keep their meaning once a formatter has wrapped the log', async () => {
    const dir = project();
    open(dir, { scope: ['lib/**', 'test/**', 'examples/**', 'src/**'] });
    write(dir, { 'src/cart.js': 'totals\n' });
    verifyAndApprove(dir);
    review(dir, 'gemini', { verdict: 'approve', findings: [finding('critical')] });
    write(dir, { [LOG]: await format(read(dir, LOG), { parser: 'markdown', proseWrap: 'always', printWidth: 20 }) });
    expect(gate(dir)).toMatchObject({
      unmet: ['findings'],
      widened: [],
      reviews: [{ by: 'claude' }, { findings: [finding('critical')] }],
    });
  });

  test('are not recorded unless they are a verdict', () => {
    const dir = project();
    open(dir);
    const before = read(dir, LOG);
    const values = [
      null,
      { verdict: 'unable', findings: [] },
      { verdict: 'approve' },
      { verdict: 'lgtm', findings: [] },
      { verdict: 'approve', findings: [finding('blocker')] },
    ];
    for (const input of ['', 'Looks good, I approve.', ...values.map((value) => JSON.stringify(value))]) {
      expect(harness(dir, ['review', '--record', '--by', 'claude'], { input }).code, input).toBe(2);
    }
    expect(read(dir, LOG)).toBe(before);
  });
});

describe('scope', () => {
  test('is checked against the real diff: new, deleted, forbidden and committed files', () => {
    const dir = project({ 'old.js': 'old\n' });
    open(dir, { flags: ['--forbid', 'src/db/**', '--delete', 'old.js'] });
    write(dir, { 'committed.js': 'x\n', 'src/ok.js': 'x\n' });
    commit(dir);
    write(dir, { 'src/db/schema.js': 'x\n', '.agent-harness/specs/a.md': 'x\n' });
    for (const path of ['old.js', 'docs/guide.md']) rmSync(join(dir, path));
    expect(scopeDetail(dir)).toBe('changed outside it: committed.js, docs/guide.md, src/db/schema.js');
  });

  test('spares files that were already changed, unless they change again', () => {
    const dir = project();
    write(dir, { 'docs/guide.md': 'draft\n', 'todo.txt': 'x\n' });
    open(dir);
    commit(dir);
    expect(gate(dir).unmet).not.toContain('scope');
    write(dir, { 'todo.txt': 'y\n' });
    expect(scopeDetail(dir)).toBe('changed outside it: todo.txt');
  });

  test('can be widened by editing the entry, and that shows', () => {
    const dir = project();
    open(dir);
    write(dir, { 'docs/guide.md': 'more\n' });
    verifyAndApprove(dir);
    expect(gate(dir)).toMatchObject({ unmet: ['scope'], widened: [] });
    editLog(dir, 'src/**', 'src/cart/**`, `docs/**');
    expect(gate(dir)).toMatchObject({ code: 0, widened: ['docs/** was added'] });
  });

  test.each([
    ['a merge', ['pull', '--no-rebase', '--no-edit', 'origin', 'main']],
    ['a rebase', ['pull', '--rebase', 'origin', 'main']],
  ])('leaves out commits pulled by %s, but not its own pushed ones', (_, pull) => {
    const dir = project();
    const mate = clone(addOrigin(dir));
    git(dir, 'switch', '-qc', 'feature');
    write(dir, { 'before.js': 'x\n' });
    commit(dir);
    open(dir);
    write(dir, { 'stray.js': 'x\n' });
    commit(dir);
    git(dir, 'push', '-qu', 'origin', 'feature');
    write(mate, { 'theirs.js': 'x\n' });
    commit(mate);
    git(mate, 'push', '-q');
    git(dir, ...pull);
    expect(scopeDetail(dir)).toBe('changed outside it: stray.js');
  });

  test("leaves out a teammate's commits pulled from the feature branch, also from another branch and in CI", () => {
    const dir = project();
    const origin = addOrigin(dir);
    git(dir, 'switch', '-qc', 'feature');
    const id = open(dir);
    write(dir, { 'stray.js': 'x\n' });
    commit(dir);
    git(dir, 'push', '-qu', 'origin', 'feature');
    const mate = clone(origin, '--branch', 'feature');
    write(mate, { 'theirs.js': 'x\n' });
    commit(mate);
    git(mate, 'push', '-q');
    git(dir, 'pull', '-q', '--ff-only');
    expect(scopeDetail(dir)).toBe('changed outside it: stray.js');
    git(dir, 'switch', '-q', 'main');
    expect(scopeDetail(dir, '--ref', 'feature')).toBe('changed outside it: stray.js');
    const ci = clone(origin, '--branch', 'feature');
    expect(scopeDetail(ci, '--ref', 'HEAD', '--id', id)).toBe('changed outside it: stray.js');
  });

  test('leaves out a pulled commit whoever made it, and keeps one made here under any name', () => {
    const dir = project();
    const origin = addOrigin(dir);
    git(dir, 'switch', '-qc', 'feature');
    open(dir);
    write(dir, { 'stray.js': 'x\n' });
    git(dir, 'add', '-A');
    git(dir, '-c', 'user.email=agent@example.com', 'commit', '-qm', 'stray');
    git(dir, 'push', '-q', 'origin', 'feature');
    const laptop = clone(origin, '--branch', 'feature');
    git(laptop, 'config', '--unset', 'user.email');
    write(laptop, { 'elsewhere.js': 'x\n' });
    commit(laptop);
    git(laptop, 'push', '-q');
    git(dir, 'pull', '-q', '--ff-only', 'origin', 'feature');
    expect(scopeDetail(dir)).toBe('changed outside it: stray.js');
  });

  test('leaves out the local default branch during and after its merge', () => {
    const dir = project();
    git(dir, 'switch', '-qc', 'feature');
    open(dir);
    write(dir, { 'stray.js': 'x\n' });
    commit(dir);
    git(dir, 'switch', '-q', 'main');
    write(dir, { 'theirs.js': 'x\n' });
    commit(dir);
    git(dir, 'switch', '-q', 'feature');
    git(dir, 'merge', '--no-commit', 'main');
    expect(scopeDetail(dir)).toBe('changed outside it: stray.js');
    commit(dir);
    expect(scopeDetail(dir)).toBe('changed outside it: stray.js');
  });
});

describe('in CI, on a fresh clone', () => {
  test.each([
    ['an open handoff, with CRLF checkouts', [], ['-c', 'core.autocrlf=true']],
    ['a closed handoff, in a shallow clone', ['handoff', 'close'], ['--depth', '1']],
  ])('the gate opens for %s, and shuts after another commit', (_, finish, flags) => {
    const dir = project();
    open(dir);
    write(dir, { 'src/cart.js': 'totals\n' });
    verifyAndApprove(dir);
    if (finish.length > 0) must(dir, finish);
    commit(dir);
    const copy = clone(dir, ...flags);
    expect([gate(copy, '--ref', 'HEAD').code, gate(copy).code]).toEqual([0, 0]);
    write(copy, { 'src/cart.js': 'late\n' });
    commit(copy);
    expect(gate(copy, '--ref', 'HEAD').code).toBe(1);
  });

  test('commits from before the handoff do not break its scope after a rebase', () => {
    const dir = project();
    const origin = addOrigin(dir);
    git(dir, 'switch', '-qc', 'feature');
    write(dir, { 'before.js': 'x\n' });
    commit(dir);
    open(dir);
    git(dir, 'commit', '-qa', '--amend', '-m', 'reworded');
    write(dir, { 'src/cart.js': 'totals\n' });
    verifyAndApprove(dir);
    commit(dir);
    git(dir, 'push', '-q', 'origin', 'feature');
    expect(gate(clone(origin), '--ref', 'origin/feature').code).toBe(0);
  });

  test('a broken scope and a self-approval still show without the history', () => {
    const dir = project();
    open(dir);
    write(dir, { 'stray.js': 'x\n' });
    verifyAndApprove(dir, 'codex');
    commit(dir);
    expect(gate(clone(dir, '--depth', '1'), '--ref', 'HEAD').unmet).toEqual(['review', 'scope']);
  });
});

describe('other layouts', () => {
  test('a project in a subfolder answers only for its own files', () => {
    const top = folder({ 'other/a.js': 'a\n' });
    const dir = join(top, 'apps', 'my shop');
    cpSync(project(), dir, { recursive: true, filter: (path) => !path.endsWith('.git') });
    git(top, 'init', '-q');
    commit(top);
    open(dir);
    write(dir, { 'src/cart.js': 'totals\n', 'stray.js': 'x\n' });
    write(top, { 'other/a.js': 'b\n' });
    commit(top);
    expect(scopeDetail(dir)).toBe('changed outside it: stray.js');
    rmSync(join(dir, 'stray.js'));
    verifyAndApprove(dir);
    must(dir, ['handoff', 'close']);
    write(top, { 'other/a.js': 'c\n' });
    commit(top);
    // Only the commit has the evidence now.
    rmSync(join(dir, '.agent-harness/handoffs'), { recursive: true });
    expect(gate(dir, '--ref', 'HEAD').code).toBe(0);
  });

  test('a personal install judges a commit by the log that git ignores', () => {
    const dir = repository({ 'src/cart.js': 'cart\n' });
    installer(dir, ['--yes', '--local']);
    write(dir, { [PROFILE]: fence('git --version') });
    open(dir);
    write(dir, { 'src/cart.js': 'totals\n' });
    commit(dir);
    expect(gate(dir, '--ref', 'HEAD')).toMatchObject({ code: 1, handoffOpen: true, noFence: false });
    verifyAndApprove(dir);
    must(dir, ['handoff', 'close']);
    expect(gate(dir, '--ref', 'HEAD').code).toBe(0);
    expect(git(dir, 'status', '--porcelain')).toBe('');
  });

  test('a repository with no commit yet works through to its first', () => {
    const dir = project();
    rmSync(join(dir, '.git'), { recursive: true });
    git(dir, 'init', '-q');
    open(dir);
    write(dir, { 'src/cart.js': 'totals\n' });
    verifyAndApprove(dir);
    expect(gate(dir).code).toBe(0);
    commit(dir);
    expect(gate(dir, '--ref', 'HEAD').code).toBe(0);
    write(dir, { 'docs/guide.md': 'more\n' });
    commit(dir);
    expect(scopeDetail(dir)).toBe('changed outside it: docs/guide.md');
  });

  test("amending a repository's only commit hides nothing from the scope", () => {
    const dir = project();
    rmSync(join(dir, '.git'), { recursive: true });
    git(dir, 'init', '-q');
    commit(dir);
    open(dir);
    write(dir, { 'docs/guide.md': 'more\n' });
    git(dir, 'commit', '-qa', '--amend', '--no-edit');
    expect(scopeDetail(dir)).toBe('changed outside it: docs/guide.md');
  });
});

test('a default branch with an unusual name is known by being the only one', () => {
  const dir = project({ [PROFILE]: fence('echo code', 'src/**') + fence('echo docs', 'docs/**') });
  addOrigin(dir);
  git(dir, 'branch', '-m', 'production');
  git(dir, 'push', '-qu', 'origin', 'production');
  git(dir, 'update-ref', '-d', 'refs/remotes/origin/main');
  write(dir, { 'src/cart.js': 'totals\n' });
  expect(must(dir, ['verify']).stdout).toContain('[1/1] echo code');
});

test('status does not take the evidence of the last handoff for the work of the next', () => {
  const dir = project();
  open(dir);
  write(dir, { 'src/cart.js': 'totals\n' });
  verifyAndApprove(dir);
  must(dir, ['handoff', 'close']);
  commit(dir);
  open(dir, { to: 'gemini' });
  expect(must(dir, ['status']).stdout).toContain('Next step: gemini starts the work');
});

test('status shows the handoffs, the evidence and the next step on one screen', () => {
  const dir = project();
  const id = open(dir, { flags: ['--next', 'Read the cart'] });
  expect(must(dir, ['status']).stdout).toContain('Next step: codex starts the work: Read the cart');
  write(dir, { 'src/cart.js': 'totals\n' });
  must(dir, ['verify']);
  const { stdout } = must(dir, ['status'], { cwd: join(dir, 'src') });
  expect(stdout).toMatch(new RegExp(`${id}.*verify: passed.*Next step: .* review\n$`, 's'));
  expect(stdout.split('\n').length).toBeLessThan(24);
});
