import fc from 'fast-check';
import { format } from 'prettier';
import { expect, test } from 'vitest';
import { parseJson } from '../../src/formats/json-parse.ts';
import { patchJson } from '../../src/formats/json-patch.ts';
import { printJson } from '../../src/formats/json-print.ts';

const patched = (text, value) => patchJson(text, parseJson(text, { comments: true }), value).text;
const LONG = 'x'.repeat(70);

test.each([
  ['an inline list stays inline', '{ "a": [1.0, 2] }', { a: [1, 2, 3] }, '{ "a": [1.0, 2, 3] }'],
  ['a minified file stays minified', '{"a":[1]}', { a: [0, 1], b: { c: [2, 3] } }, '{"a":[0,1],"b":{"c":[2,3]}}'],
  [
    'additions use tabs and CRLF',
    '{\r\n\t"a": 1\r\n}',
    { a: 1, b: { c: 2 } },
    '{\r\n\t"a": 1,\r\n\t"b": {\r\n\t\t"c": 2\r\n\t}\r\n}',
  ],
  ['a comment stays on its line', '{\n  "a": 1 // why\n}', { a: 1, b: 2 }, '{\n  "a": 1, // why\n  "b": 2\n}'],
  ['a comment outlives its member', '{\n  // why\n  "a": 1,\n  "b": 2,\n}', { b: 2 }, '{\n  // why\n  "b": 2,\n}'],
  [
    'a list too long for its line is broken',
    '{\n  "a": ["b"]\n}',
    { a: ['b', LONG] },
    `{\n  "a": [\n    "b",\n    "${LONG}"\n  ]\n}`,
  ],
  ['the first and the last item can go', '{ "a": [1, 2, 3] }', { a: [2] }, '{ "a": [2] }'],
])('%s', (_, before, value, after) => {
  expect(patched(before, value)).toBe(after);
});

test('any object can be patched into any other', () => {
  const object = fc.dictionary(fc.constantFrom('a', 'b', '1', '__proto__'), fc.jsonValue({ maxDepth: 3 }));
  const property = fc.property(object, object, fc.constantFrom(0, 2), (from, to, unit) => {
    const wanted = JSON.parse(JSON.stringify(to));
    expect(JSON.parse(patched(JSON.stringify(from, null, unit), wanted))).toEqual(wanted);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test('new JSON is laid out as Prettier would', async () => {
  const widths = Object.fromEntries([66, 67, 68, 69, 70].map((width) => [`w${width}`, ['x'.repeat(width)]]));
  const text = printJson({
    ...widths,
    empty: [{}, []],
    rows: [
      ['a', 'b'],
      ['c', 'd'],
    ],
    list: [{ a: true }],
    last: ['x'.repeat(66)],
  });
  expect(await format(text, { parser: 'json' })).toBe(text);
});
