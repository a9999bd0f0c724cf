import fc from 'fast-check';

const eol = fc.constantFrom('\n', '\r\n');
const bom = fc.constantFrom('', '', '\uFEFF');

/** Text as people save it: either line ending or both, blank lines, a BOM, and perhaps no final newline. */
export const userText = fc
  .tuple(
    bom,
    fc.array(fc.tuple(fc.constantFrom('', '# Title', '---', '- item  ', '\t한글', '<!-- x -->', '$&'), eol)),
    fc.constantFrom('', 'last'),
  )
  .map(([mark, lines, last]) => mark + lines.flat().join('') + last);

export const userToml = fc
  .tuple(
    bom,
    fc.subarray(['# top', 'model = "x"', 'mode = "theirs"', '']),
    fc.constantFrom(
      [],
      ['[features]'],
      ['[ "features" ] # why', 'mine = true'],
      ['features.mine = true'],
      ['features = { on = false }'],
    ),
    fc.subarray(['', '[other]\ntext = """\n[features]\n"""', '[[list]]\na = 1']),
    eol,
    fc.boolean(),
  )
  .map(
    ([mark, top, features, rest, end, isEnded]) =>
      mark + ([...top, ...features, ...rest].join('\n') + (isEnded ? '\n' : '')).replaceAll('\n', end),
  );

const optional = { requiredKeys: [], noNullPrototype: true };
const rules = fc.array(fc.constantFrom('Read(a)', 'Read(b)', 'Read(mine)', 'Bash(a, "b") // c'), { maxLength: 4 });
const theirHook = { hooks: [{ command: 'mine' }] };
const settings = fc.record(
  {
    model: fc.constant('opus'),
    permissions: fc.record({ deny: rules, ask: rules }, optional),
    hooks: fc.record({ Stop: fc.constantFrom([], [theirHook]), Other: fc.constant([theirHook]) }, optional),
    status: fc.constantFrom('theirs', { line: 1 }),
  },
  optional,
);

function layOut(value, gap, hasTrailingComma) {
  if (typeof value !== 'object') return JSON.stringify(value);
  const members = Object.entries(value).map(([key, member]) => {
    const label = Array.isArray(value) ? '' : `"${key}":${gap()}`;
    return gap() + label + layOut(member, gap, hasTrailingComma);
  });
  const inside = members.join(',') + (members.length > 0 && hasTrailingComma ? ',' : '') + gap();
  return Array.isArray(value) ? `[${inside}]` : `{${inside}}`;
}

/** A settings file in a common layout or an erratic one. */
export function userJson(comments) {
  const gaps = ['', ' ', '\n', '\n    ', '\n\n\t', ...(comments ? [' // note, ]\n', ' /* note, */ '] : [])];
  const erratic = fc
    .tuple(settings, fc.infiniteStream(fc.constantFrom(...gaps)), fc.boolean())
    .map(([value, stream, comma]) => layOut(value, () => stream.next().value, comments && comma));
  const common = fc
    .tuple(settings, fc.constantFrom(0, 2, 4, '\t'))
    .map(([value, unit]) => JSON.stringify(value, null, unit));
  return fc
    .tuple(bom, fc.oneof(erratic, common, fc.constant('')), fc.constantFrom('', '\n'), eol)
    .map(([mark, text, last, end]) => mark + (text + last).replaceAll('\n', end));
}

/** What some version of the installer might want in each kind of file. */
export const versions = {
  text: fc
    .subarray(['Rule one.', 'Rule two.', 'Rule three.', 'Rule four.', 'Rule five.'], { minLength: 1 })
    .map((lines) => `${lines.join('\n')}\n`),
  entries: fc
    .tuple(
      fc.subarray(['Read(a)', 'Read(b)', `Read(${'long'.repeat(20)})`]),
      fc.subarray(['Read(b)', 'Bash(c)']),
      fc.nat(2),
      fc.boolean(),
    )
    .map(([deny, ask, version, hasStatus]) => [
      ...deny.map((value) => ({ kind: 'item', at: ['permissions', 'deny'], value, first: true })),
      ...ask.map((value) => ({ kind: 'item', at: ['permissions', 'ask'], value })),
      {
        kind: 'item',
        at: ['hooks', 'Stop'],
        id: 'hook',
        value: { hooks: [{ command: `node .agent-harness/hook.cjs ${version}` }] },
      },
      ...(hasStatus ? [{ kind: 'key', at: ['status'], value: { version } }] : []),
    ]),
  tables: fc.subarray([
    { table: ['server', 'a.b'], values: { args: ['x "y"'] } },
    { table: [], values: { mode: 'ours' } },
    { table: ['features'], values: { on: true } },
    { table: ['features'], values: { depth: 6 } },
  ]),
};
