import { execFile } from 'node:child_process';
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, test } from 'vitest';
import { commit, ENV, git, harness, read, tree, write } from '../support/project.js';
import { as, editLog, gate, LOG, must, open, project, review, shown, verifyAndApprove } from './fixture.js';

const abandon = (dir, ...args) => must(dir, ['handoff', 'close', '--abandon', 'not needed', ...args]);

describe('handoff new', () => {
  test('keeps every term, newest first', () => {
    const dir = project();
    open(dir, { title: 'First' });
    const flags = [
      '--forbid',
      'src/db/**',
      '--delete',
      'old file.js',
      '--contract',
      'total(items)',
      '--next',
      'Read it',
    ];
    open(dir, { title: '合計を追加', to: 'Gemini CLI', scope: ['.\\src\\', 'app/(shop)/[id]/**,*.{md,txt}'], flags });
    expect(shown(dir)).toMatchObject([
      {
        title: '合計を追加',
        from: 'claude',
        to: 'gemini',
        scope: ['src', 'app/(shop)/[id]/**', '*.{md,txt}'],
        forbid: ['src/db/**'],
        delete: ['old file.js'],
        contract: ['total(items)'],
        done: ['totals add up'],
        next: 'Read it',
        owners: ['test@example.com'],
      },
      { title: 'First' },
    ]);
  });

  test('refuses missing or useless terms and writes nothing', () => {
    const dir = project();
    const before = tree(dir);
    const cases = [
      [['--to', 'codex', '--done', 'd'], '--scope'],
      [['--to', 'codex', '--scope', 'src'], '--done'],
      [['--to', 'codex', '--scope', ' ', '--done', 'd'], '--scope'],
      [['--to', '<agent>', '--scope', 'src', '--done', 'd'], '--to takes a short name'],
      [['--to', 'codex', '--scope', '../other/**', '--done', 'd'], 'not inside the project'],
      [['--to', 'codex', '--scope', '!src', '--done', 'd'], '--forbid'],
      [['--to', 'codex', '--scope', 'src', '--done', 'd', '--spec', 'login'], 'login'],
    ];
    for (const [args, message] of cases) {
      const run = harness(dir, ['handoff', 'new', '--title', 't', ...args]);
      expect(run).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
    }
    expect(tree(dir)).toEqual(before);
  });

  test('takes any name for the implementer, and says where no hook will know it', () => {
    const dir = project();
    const { stdout } = must(dir, 'handoff new --title t --to Cursor --scope src --done d'.split(' '));
    expect(stdout).toContain('"cursor" is none of claude');
    verifyAndApprove(dir, 'cursor');
    expect(gate(dir).unmet).toEqual(['review']);
  });

  test('says what to do outside a git repository', () => {
    const dir = project();
    rmSync(join(dir, '.git'), { recursive: true });
    for (const args of ['handoff new --title t --to codex --scope src --done d', 'verify', 'gate', 'gate --ref HEAD']) {
      expect(harness(dir, args.split(' '))).toMatchObject({ code: 2, stderr: expect.stringContaining('git init') });
    }
  });
});

describe('the log', () => {
  test.each([
    ['CRLF, a BOM and CJK text', Buffer.from('\uFEFF# 引き継ぎ\r\n\r\n## 메모\r\n\r\n- Scope: 自由な文章')],
    ['bytes that are not UTF-8', Buffer.from([0x23, 0x20, 0x88, 0xf8, 0x82, 0xab, 0x0a])],
    ['the seed', undefined],
  ])('with %s is the same bytes after a handoff has come and gone', (_, text) => {
    const dir = project(text ? { [LOG]: text } : {});
    const before = readFileSync(join(dir, LOG));
    open(dir);
    must(dir, ['handoff', 'note', 'メモ\n두 번째 줄']);
    verifyAndApprove(dir);
    expect(/[^\r]\n/.test(read(dir, LOG))).toBe(!before.includes('\r\n'));
    must(dir, ['handoff', 'close']);
    expect(readFileSync(join(dir, LOG))).toEqual(before);
  });

  test('takes twenty notes at once, each whole', async () => {
    const dir = project();
    open(dir);
    const notes = Array.from({ length: 20 }, (_, index) => `note ${index} ${'x'.repeat(2000)} end ${index}`);
    const run = (note) =>
      promisify(execFile)(process.execPath, ['.agent-harness/harness.cjs', 'handoff', 'note', note], {
        cwd: dir,
        env: ENV,
      });
    await Promise.all(notes.map(run));
    const written = read(dir, LOG).match(/note \d+ x+ end \d+$/gm);
    expect(written.toSorted()).toEqual(notes.toSorted());
  });

  test('keeps a note that starts with a dash, and no secret value', () => {
    const secret = 'zq8Rk2mVx71LpT0aWc5N';
    const dir = project();
    write(dir, { '.env': `API_TOKEN=${secret}\n` });
    open(dir, { title: `Rotate ${secret}` });
    must(dir, ['handoff', 'note', `--force fails with ${secret}`]);
    expect(read(dir, LOG)).toContain('--force fails with [agent-harness:masked API_TOKEN]');
    expect(read(dir, LOG).toLowerCase()).not.toContain(secret.toLowerCase());
  });

  test('with a lost marker is refused by line, and left as it is', () => {
    const dir = project();
    const id = open(dir);
    editLog(dir, `<!-- handoff:end ${id} -->`, '');
    const before = read(dir, LOG);
    for (const args of [['handoff', 'note', 'x'], ['gate']]) {
      expect(harness(dir, args)).toMatchObject({ code: 2, stderr: expect.stringMatching(/HANDOFF\.md:\d+ .*no end/) });
    }
    expect(read(dir, LOG)).toBe(before);
  });

  test('needs --id where several are open', () => {
    const dir = project();
    const [first, second] = [open(dir, { title: 'One' }), open(dir, { title: 'Two' })];
    expect(harness(dir, ['handoff', 'note', 'x'])).toMatchObject({ code: 2, stderr: expect.stringContaining(first) });
    must(dir, ['handoff', 'note', 'only here', '--id', first]);
    expect(must(dir, ['handoff', 'show', '--id', first]).stdout).toContain('only here');
    expect(must(dir, ['handoff', 'show', '--id', second]).stdout).not.toContain('only here');
  });
});

describe('handoff take', () => {
  test('binds the taker, and keeps the earlier implementer', () => {
    const dir = project();
    open(dir);
    git(dir, 'config', 'user.email', 'mate@example.com');
    expect(gate(dir).handoffOpen).toBe(false);
    must(dir, ['handoff', 'take'], as('gemini'));
    expect(shown(dir)).toMatchObject([{ to: 'gemini', owners: ['test@example.com', 'mate@example.com'] }]);
    expect(gate(dir)).toMatchObject({ handoffOpen: true, implementers: ['gemini', 'codex'] });
  });
});

describe('handoff close', () => {
  test('files the entry with evidence that still counts', () => {
    const dir = project();
    const id = open(dir);
    write(dir, { 'src/cart.js': 'totals\n' });
    verifyAndApprove(dir);
    must(dir, ['handoff', 'close']);
    expect(shown(dir)).toEqual([]);
    expect(read(dir, `.agent-harness/handoffs/${id}.md`)).toMatch(/Closed: .*verify: passed.*review: approve/s);
    expect(gate(dir)).toMatchObject({ code: 0, handoffOpen: false });
  });

  test('with the gate shut says so, and its scope and implementers still hold for that content', () => {
    const dir = project();
    const id = open(dir);
    write(dir, { 'docs/guide.md': 'stray\n' });
    expect(must(dir, ['handoff', 'close']).stdout).toContain('not ready to ship');
    expect(shown(dir)).toEqual([]);
    verifyAndApprove(dir, 'codex');
    const { unmet, conditions } = gate(dir);
    expect(unmet).toEqual(['review', 'scope']);
    expect(conditions.at(-1).next).toContain(`handoffs/${id}.md`);
  });

  test("with --abandon keeps the reason, and does not make the implementer's approval count", () => {
    const dir = project();
    const id = open(dir);
    verifyAndApprove(dir, 'codex');
    abandon(dir);
    expect(read(dir, `.agent-harness/handoffs/${id}.md`)).toMatch(/Abandoned: .* not needed/);
    expect(gate(dir).unmet).toEqual(['review']);
  });

  test("leaves the finished files out of another open handoff's scope check", () => {
    const dir = project();
    const code = open(dir);
    open(dir, { to: 'gemini', scope: ['docs/**'] });
    write(dir, { 'src/cart.js': 'totals\n' });
    verifyAndApprove(dir);
    must(dir, ['handoff', 'close', '--id', code]);
    write(dir, { 'docs/guide.md': 'more\n' });
    expect(gate(dir).unmet).not.toContain('scope');
    write(dir, { 'src/cart.js': 'again\n' });
    expect(gate(dir).unmet).toContain('scope');
  });
});

describe('two branches that each add a handoff', () => {
  function branches(dir, work) {
    for (const name of ['left', 'right']) {
      git(dir, 'switch', '-q', '-c', name, 'main');
      work(name);
      commit(dir, name);
    }
    return () => git(dir, 'merge', '--no-edit', 'left');
  }

  test('merge without a conflict when both are closed', () => {
    const dir = project();
    const merge = branches(dir, () => {
      open(dir);
      abandon(dir);
    });
    merge();
    expect(readdirSync(join(dir, '.agent-harness/handoffs'))).toHaveLength(2);
  });

  test.each(['merge', 'diff3'])('come out whole from handoff resolve, in the %s conflict style', (style) => {
    const dir = project();
    git(dir, 'config', 'merge.conflictStyle', style);
    const texts = [];
    const merge = branches(dir, (name) => {
      open(dir, { title: name, scope: [`${name}/**`] });
      must(dir, ['handoff', 'note', `from ${name}`]);
      write(dir, { [LOG]: `${read(dir, LOG)}\nFree text of ${name}\n` });
      texts.push(shown(dir)[0].text);
    });
    expect(merge).toThrow();
    expect(harness(dir, ['gate'])).toMatchObject({ code: 2, stderr: expect.stringContaining('handoff resolve') });
    must(dir, ['handoff', 'resolve']);
    expect(
      shown(dir)
        .map(({ text }) => text)
        .sort(),
    ).toEqual(texts.sort());
    expect(read(dir, LOG).match(/Free text of \w+|^[<=>|]{7}/gm)).toEqual(['Free text of right', 'Free text of left']);
  });

  test.each([
    ['open', ['handoff', 'show']],
    ['closed', ['handoff', 'close']],
  ])("keep one side's objection and new terms in the other's %s copy", (_, finish) => {
    const dir = project();
    open(dir);
    write(dir, { 'src/cart.js': 'totals\n' });
    commit(dir);
    const findings = [{ severity: 'critical', file: 'src/cart.js', line: 1, summary: 'Rounds down' }];
    const merge = branches(dir, (name) => {
      if (name === 'left') {
        review(dir, 'gemini', { verdict: 'approve', findings });
        editLog(dir, '- Implementers: codex', '- Implementers: codex, claude');
      } else {
        verifyAndApprove(dir);
        must(dir, ['handoff', 'note', 'done here']);
        must(dir, finish);
      }
    });
    expect(merge).toThrow();
    must(dir, ['handoff', 'resolve']);
    expect(gate(dir)).toMatchObject({ unmet: ['findings'], implementers: ['codex', 'claude'] });
  });

  test('keep a handoff closed that one of them closed, with the note of the other', () => {
    const dir = project();
    const id = open(dir);
    commit(dir);
    const merge = branches(dir, (name) =>
      name === 'left' ? abandon(dir) : must(dir, ['handoff', 'note', 'late word']),
    );
    expect(merge).toThrow();
    must(dir, ['handoff', 'resolve']);
    expect(shown(dir)).toEqual([]);
    expect(read(dir, `.agent-harness/handoffs/${id}.md`)).toMatch(/Abandoned.*late word/s);
  });
});
