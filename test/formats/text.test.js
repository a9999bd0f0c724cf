import { describe, expect, test } from 'vitest';
import { findBlocks, insertBlock, topOffset, withoutBlock } from '../../src/formats/block.ts';
import { mergeText } from '../../src/formats/merge.ts';
import { sameContent } from '../../src/formats/same-content.ts';
import { isNewer } from '../../src/plan/lock.ts';

describe('blocks', () => {
  test('markers that prose or a code fence only mentions are no block', () => {
    const text = 'See `<!-- agent-harness:start -->`.\n\n```md\n<!-- agent-harness:start -->\n```\n';
    expect(findBlocks(text)).toEqual([]);
    expect(withoutBlock(insertBlock(text, text.length, '', 'html', 'Ours.\n'))).toBe(text);
  });

  test('a block at the top goes below the BOM and the frontmatter', () => {
    const text = '\uFEFF---\ntitle: Mine\n---\n# Mine\n';
    expect(insertBlock(text, topOffset(text), '', 'html', 'Ours.\n')).toMatch(
      /^\uFEFF---\ntitle: Mine\n---\n\n<!-- agent/,
    );
  });
});

test.each([
  ['a.md', '- one *two*\n  three\n', '* one _two_ three\r\n', true],
  ['a.md', '| a | b |\n|---|---|\n', '| a   | b   |\n| --- | --- |\n', true],
  ['a.md', 'Scope is `src/*`.\n', 'Scope is `src/**`.\n', false],
  ['a.md', 'Run rm -rf /tmp\n', 'Run rm -rf / tmp\n', false],
  ['a.md', '1. Test.\n2. Ship.\n', '1. Ship.\n2. Test.\n', false],
  ['a.json', '{"a":["b c"]}', '{\n\t"a": ["b c"]\n}\n', true],
  ['a.json', '{"a":"b c"}', '{"a":"bc"}', false],
  ['a.toml', 'a = "b"\n', 'a = "B"\n', false],
])('in %s, %j and %j differ only in formatting: %s', (path, a, b, expected) => {
  expect(sameContent(path, a, b)).toBe(expected);
});

describe('a three-way merge', () => {
  const merged = (base, mine, next) => mergeText('a.md', base, mine, next);

  test.each([
    ['changes on neighbouring lines', 'a\nb\n', 'A\nb\n', 'a\nB\n', 'A\nB\n'],
    ['a line added under a changed one', 'a\nb\n', 'a\nb\nmine', 'a\nB\n', 'a\nB\nmine\n'],
    ['a change to a re-wrapped paragraph', 'a b\n\nc\n\nd\n', 'a\nb\n\nc\n\nD\n', 'a B\n\nc\n\nd\n', 'a B\n\nc\n\nD\n'],
    ['a deletion and a change elsewhere', 'a\nb\nc\nd\n', 'b\nc\nd\n', 'a\nb\nc\nD\n', 'b\nc\nD\n'],
  ])('takes %s', (_, base, mine, next, text) => {
    expect(merged(base, mine, next)).toEqual({ text, clashes: [] });
  });

  test('reports a line that one side changed and the other deleted', () => {
    expect(merged('a\nb\nc\n', 'a\nB\nc\n', 'a\nc\n').clashes).toEqual([{ line: 2, yours: 'B\n', new: '' }]);
  });
});

test.each([
  ['0.10.0', '0.9.0'],
  ['1.0.0', '1.0.0-rc.2'],
  ['1.0.0-rc.10', '1.0.0-rc.2'],
])('version %s is newer than %s', (newer, older) => {
  expect([isNewer(newer, older), isNewer(older, newer), isNewer(newer, newer)]).toEqual([true, false, false]);
});
