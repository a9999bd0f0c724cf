import fc from 'fast-check';
import { parse as parseJsonc } from 'jsonc-parser';
import { parse as parseToml } from 'smol-toml';
import { describe, expect, test, vi } from 'vitest';
import { planRemoval, planUpgrade } from '../../src/plan/plan.ts';
import { userJson, userText, userToml, versions } from './arbitraries.js';

vi.stubGlobal('PACKAGE_VERSION', '1.0.0');

const LOCK = '.agent-harness/lock.json';
const path = 'file.md';
const holds = (...args) => fc.assert(fc.property(...args), { seed: 20_270_104, numRuns: 200 });
const series = (version) => fc.array(version, { minLength: 1, maxLength: 4 });

/** A project in memory, whose one file starts as `text`, or absent. */
function project(text) {
  const disk = new Map(text === undefined ? [] : [[path, Buffer.from(text)]]);
  const survey = (wanted) => {
    const lock = disk.has(LOCK) ? JSON.parse(disk.get(LOCK)) : undefined;
    return { wanted, lock, records: new Map(Object.entries(lock?.files ?? {})), disk, emptyFolders: [] };
  };
  const apply = (plan) => {
    for (const change of plan.changes) {
      if (change.after === undefined) disk.delete(change.path);
      else disk.set(change.path, Buffer.from(change.after));
    }
    return plan;
  };
  return {
    disk,
    text: () => disk.get(path)?.toString(),
    save: (next) => disk.set(path, Buffer.from(next)),
    install: (wanted) => apply(planUpgrade(survey([{ path, ...wanted }]), '{}\n', () => ({}))),
    remove: () => apply(planRemoval(survey([]))),
  };
}

const wants = (key, rest) => versions[key].map((value) => ({ ...rest, [key]: value }));
const MANAGED = wants('text', { kind: 'managed' });
const HTML_BLOCK = wants('text', { kind: 'block', comment: 'html' });

describe.each([
  ['a managed file', userText, MANAGED],
  ['a seed', userText, wants('text', { kind: 'seed' })],
  ['a Markdown block', userText, HTML_BLOCK],
  ['a block that must come early', userText, wants('text', { kind: 'block', comment: 'html', withinBytes: 110 })],
  ['a block in an ignore file', userText, wants('text', { kind: 'block', comment: 'hash' })],
  ['a block in code', userText, wants('text', { kind: 'block', comment: 'slash', below: 1 })],
  ['TOML tables', userToml, wants('tables', { kind: 'toml' })],
  ['JSON entries', userJson(false), wants('entries', { kind: 'entries' })],
  ['entries in JSON with comments', userJson(true), wants('entries', { kind: 'entries', comments: true })],
])('for %s', (_, text, wanted) => {
  const original = fc.option(text, { nil: undefined });

  test('a second run changes nothing', () => {
    holds(original, series(wanted), (start, releases) => {
      const { install } = project(start);
      for (const release of releases) {
        install(release);
        expect(install(release).changes).toEqual([]);
      }
    });
  });

  test('removal after any upgrades restores the bytes', () => {
    holds(original, series(wanted), (start, releases) => {
      const { install, remove, disk } = project(start);
      for (const release of releases) install(release);
      remove();
      expect(disk).toEqual(project(start).disk);
    });
  });
});

test.each([
  ['a managed file', fc.constant(undefined), MANAGED],
  ['a file with a block', userText, HTML_BLOCK],
])('no user line in %s is lost over any edits, upgrades and the removal', (_, original, wanted) => {
  const step = fc.oneof(wanted, fc.record({ line: fc.nat(), replaces: fc.boolean() }));
  holds(original, wanted, fc.array(step, { maxLength: 12 }), (start, first, steps) => {
    const { install, remove, text, save } = project(start);
    const written = [];
    const expectWritten = () => expect(written.filter((line) => text()?.split(line).length !== 2)).toEqual([]);
    install(first);
    for (const [i, next] of steps.entries()) {
      if (next.kind) install(next);
      else {
        const lines = text().split('\n');
        const at = next.line % lines.length;
        written.push(`Mine ${i}.`);
        lines.splice(at, next.replaces && lines[at].startsWith('Rule') ? 1 : 0, written.at(-1));
        save(lines.join('\n'));
      }
      expectWritten();
    }
    remove();
    expectWritten();
  });
});

test.each([false, true])("JSON (comments: %s) holds each wanted entry once, beside all of the user's", (comments) => {
  const parse = (text) => (comments ? parseJsonc : JSON.parse)(text.trim() || '{}');
  holds(userJson(comments), series(versions.entries), (start, releases) => {
    const { install, text } = project(start);
    for (const entries of releases) install({ kind: 'entries', entries, comments });
    const [before, after] = [parse(start), parse(text())];
    const ours = (key, theirs = []) =>
      releases.at(-1).flatMap(({ at, value }) => (at.at(-1) === key && !theirs.includes(value) ? [value] : []));
    const { deny = [], ask = [] } = before.permissions ?? {};
    expect(after.permissions?.deny ?? []).toEqual([...ours('deny', deny), ...deny]);
    expect(after.permissions?.ask ?? []).toEqual([...ask, ...ours('ask', ask)]);
    expect(after.hooks.Stop).toEqual([...(before.hooks?.Stop ?? []), ...ours('Stop')]);
    expect(after.status).toEqual(before.status ?? ours('status')[0]);
    expect(text().split('note,').length).toBe(start.split('note,').length);
  });
});

test("TOML stays valid with all of the user's values, and a key of ours is set or reported", () => {
  const parse = (text = '') => JSON.parse(JSON.stringify(parseToml(text.replace('\uFEFF', ''))));
  holds(userToml, series(versions.tables), (start, releases) => {
    const { install, text } = project(start);
    const { findings } = releases.map((tables) => install({ kind: 'toml', tables })).at(-1);
    const after = parse(text());
    expect(after).toMatchObject(parse(start));
    for (const { table, values } of releases.at(-1)) {
      const isReported = findings.some(({ message }) => message.includes(Object.keys(values)[0]));
      if (!isReported) expect(table.reduce((value, key) => value[key], after)).toMatchObject(values);
    }
  });
});
