import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { splitDiff } from '../../src/runtime/delegate/review-diff.ts';
import { addOrigin, commit, configure, git, read, write } from '../support/project.js';
import { HANDOFF, SECRET, stage } from './stage.js';

const FINDING = { severity: 'major', file: 'src/b.txt', line: 1, summary: 'Off by one' };
const APPROVES = { answer: JSON.stringify({ verdict: 'approve', findings: [] }) };
const OBJECTS = { answer: JSON.stringify({ verdict: 'request-changes', findings: [FINDING] }) };

/** Codex has implemented an open handoff, and verify has passed. */
function implemented(scripts, files = { 'src/b.txt': 'the new code\n' }) {
  const staged = stage(scripts);
  const profile = '## Nicht zusammenführen\n\n- A migration without a rollback\n\n```sh verify\n```\n';
  write(staged.dir, { '.claude/rules/project-collaboration-profile.md': profile });
  commit(staged.dir);
  staged.run(HANDOFF);
  write(staged.dir, files);
  staged.run(['verify']);
  return { ...staged, gate: () => staged.run(['gate']).code };
}

describe('reviewing a change', () => {
  test('another client gets the diff, the handoff and the blockers, and its approval opens the gate', () => {
    const { dir, json, calls, gate } = implemented({ codex: APPROVES, claude: APPROVES });
    expect(gate()).toBe(1);
    const objects = git(dir, 'count-objects');
    expect(json(['review'])).toMatchObject({ code: 0, by: 'claude', verdict: 'approve', recorded: true });
    expect(calls()).toHaveLength(1);
    for (const text of ['+the new code', 'It rejects expired ones', 'A migration without a rollback']) {
      expect(calls()[0].input).toContain(text);
    }
    expect(calls()[0].args).toContain('dontAsk');
    expect(git(dir, 'count-objects')).toBe(objects);
    expect(gate()).toBe(0);
  });

  test("with only the implementer's client at hand, a fresh run of it counts as the cross-reviewer", () => {
    const { run, json, gate } = implemented({ codex: APPROVES });
    expect(run(['review', '--by', 'codex']).stdout).toContain('codex is an implementer');
    expect(gate()).toBe(1);
    expect(json(['review'])).toMatchObject({ by: 'cross-reviewer', client: 'codex' });
    expect(gate()).toBe(0);
  });

  test.each([
    ['nothing', {}],
    ['an error', { error: 'boom' }],
    ['prose', { answer: 'Looks good to me, I approve.' }],
    ['an approval inside prose', { answer: `I would not say ${APPROVES.answer}` }],
    ['an unknown verdict', { answer: '{"verdict":"lgtm","findings":[]}' }],
    ['"unable"', { answer: '{"verdict":"unable","findings":[]}' }],
    ['an approval, then fails', { ...APPROVES, exit: 1 }],
  ])('a reviewer that prints %s gives no review', (_, claude) => {
    const { run, gate } = implemented({ claude });
    expect(run(['review'])).toMatchObject({ code: 1, stdout: expect.stringContaining('No review') });
    expect(gate()).toBe(1);
  });

  test('an approval does not cover an edit made while the reviewer ran', () => {
    const { json, gate, run } = implemented({ claude: { ...APPROVES, write: { 'src/b.txt': 'edited meanwhile' } } });
    expect(json(['review'])).toMatchObject({ code: 1, stale: true });
    run(['verify']);
    expect(gate()).toBe(1);
  });

  test('secret files and their values stay out of the diff', () => {
    const { dir, run, calls } = stage({ codex: APPROVES });
    write(dir, { 'secrets.yaml': 'pin: old-pin\n' });
    commit(dir);
    addOrigin(dir);
    write(dir, { 'secrets.yaml': 'pin: new-pin\n', 'tls.key': 'key-text', 'src/b.txt': `token = ${SECRET}\n` });
    expect(run(['review']).code).toBe(0);
    expect(calls()[0].input).toContain('secrets.yaml (secret: not shown)');
    expect(calls()[0].input).toContain('+token = ');
    expect(calls()[0].input).not.toMatch(new RegExp(`-pin|key-text|${SECRET}`));
  });

  test('a secret file stays out of the diff under a new name', () => {
    const { dir, run, calls } = stage({ codex: APPROVES });
    write(dir, { 'secrets.yaml': 'pin: old-pin\n' });
    commit(dir);
    addOrigin(dir);
    git(dir, 'mv', 'secrets.yaml', 'settings.yaml');
    write(dir, { 'src/b.txt': 'the new code\n' });
    expect(run(['review']).code).toBe(0);
    expect(calls()[0].input).toContain('settings.yaml (secret: not shown)');
    expect(calls()[0].input).toContain('+the new code');
    expect(calls()[0].input).not.toContain('old-pin');
  });

  test("without a handoff, unpushed commits go to another client than the caller's", () => {
    const { dir, run, calls } = stage({ codex: APPROVES, claude: APPROVES });
    addOrigin(dir);
    expect(run(['review'])).toMatchObject({ code: 2, stderr: expect.stringContaining('nothing to review') });
    write(dir, { 'src/b.txt': 'committed code\n' });
    commit(dir);
    run(['review'], '', { CODEX_THREAD_ID: '1' });
    expect(calls()).toMatchObject([{ client: 'claude', input: expect.stringContaining('+committed code') }]);
  });

  test('rounds of review and repair are capped', () => {
    const { dir, run, calls } = implemented({ claude: OBJECTS });
    configure(dir, { review: { maxRounds: 2 } });
    const rounds = [1, 2, 3].map((round) => {
      write(dir, { 'src/b.txt': `repair ${round}` });
      return run(['review']);
    });
    expect(rounds.map(({ code }) => code)).toEqual([1, 1, 2]);
    expect(rounds[0].stdout).toContain('major src/b.txt:1 Off by one');
    expect(rounds[2].stderr).toContain('show the user');
    expect(calls()).toHaveLength(2);
  });

  test('--brief writes the brief to a file and calls no client', () => {
    const { run, calls } = implemented({ claude: APPROVES });
    expect(read('', run(['review', '--brief']).stdout.trim())).toContain('+the new code');
    expect(calls()).toEqual([]);
  });
});

describe('a large diff', () => {
  const big = (word) => `${word}\n`.repeat(20_000);

  test('is split, and one objection decides the whole', () => {
    const claude = [{ when: '+second-part', ...OBJECTS }, APPROVES];
    const { json, calls } = implemented(
      { claude },
      { 'src/b.txt': big('first-part'), 'src/c.txt': big('second-part') },
    );
    expect(json(['review'])).toMatchObject({ code: 1, verdict: 'request-changes', findings: [FINDING] });
    expect(calls().map(({ input }) => input.match(/^\+\w+-part$/gm).length)).toEqual([20_000, 20_000]);
  });

  test('has no review when one part has none', () => {
    const claude = [{ when: '+second-part', answer: 'Fine.' }, APPROVES];
    const { run, gate } = implemented({ claude }, { 'src/b.txt': big('first-part'), 'src/c.txt': big('second-part') });
    expect(run(['review']).code).toBe(1);
    expect(gate()).toBe(1);
  });

  test('is refused past the limit, naming the largest files', () => {
    const { run, calls } = implemented({ claude: APPROVES }, { 'src/huge.txt': big('x'.repeat(100)) });
    expect(run(['review'])).toMatchObject({ code: 2, stderr: expect.stringMatching(/too large.*src\/huge\.txt/) });
    expect(calls()).toEqual([]);
  });

  test('loses no line and exceeds no limit, however it is split', () => {
    const file = fc.array(fc.string({ unit: 'grapheme', maxLength: 10 }), { maxLength: 40, size: 'max' });
    const property = fc.property(fc.array(file, { minLength: 1 }), (files) => {
      const diff = files
        .map((lines, i) => `diff --git a/${i} b/${i}\n${lines.map((line) => `+${line}\n`).join('')}`)
        .join('');
      const parts = splitDiff(diff, { maxDiffBytes: 300, maxParts: 1000 });
      expect(parts.join('').replace(/^diff .* \(continued\)\n/gm, '')).toBe(diff);
      expect(Math.max(...parts.map((part) => Buffer.byteLength(part)))).toBeLessThanOrEqual(300);
    });
    fc.assert(property, { seed: 1, numRuns: 50 });
  });
});

describe('reviewing a plan', () => {
  test('sends the plan in place of the diff, and does not count for the gate', () => {
    const { json, calls, gate } = implemented({ claude: APPROVES }, { 'src/plan.md': '1. Add a column\n' });
    expect(json(['review', '--plan', 'src/plan.md'])).toMatchObject({ code: 0, verdict: 'approve', recorded: false });
    expect(calls()[0].input).toContain('\n1. Add a column');
    expect(gate()).toBe(1);
  });

  test.each(['missing.md', '.env', 'src'])('refuses %s as a plan', (file) => {
    const { run, calls } = stage({ codex: APPROVES });
    expect(run(['review', '--plan', file])).toMatchObject({ code: 2, stderr: expect.stringContaining(file) });
    expect(calls()).toEqual([]);
  });
});
