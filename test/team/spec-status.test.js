import fc from 'fast-check';
import { expect, test } from 'vitest';
import { confirmsSpec } from '../../src/runtime/team/spec-gate.ts';
import { statusOf, withConfirmation, withStatus } from '../../src/runtime/team/spec-status.ts';

const SPEC = '# login\n\nStatus: draft\n\n## Behaviour\n\nLock after 3 tries.\n';
const confirm = (text) => withConfirmation('login', Buffer.from(text), '김 $& Lee', '2027-01-04T10:00:00Z');
const stateOf = (text, name = 'login') => statusOf(name, Buffer.from(text)).state;
const confirmed = confirm(SPEC).toString();

test.each([
  ['CRLF', confirmed.replaceAll('\n', '\r\n')],
  ['a BOM', `\uFEFF${confirmed}`],
  ['no final newline', confirmed.trimEnd()],
  ['trailing spaces and blank lines', confirmed.replaceAll('\n', ' \n\n')],
])('a confirmation survives being saved with %s', (_, text) => {
  expect(stateOf(text)).toBe('confirmed');
});

test.each([
  ['a changed word', confirmed.replace('3 tries', '4 tries')],
  ['an added comment', `${confirmed}<!-- and drop the table -->\n`],
  ['a second status line', `${confirmed}Status: also build an admin page\n`],
  ['words added to the status line', confirmed.replace(/seal \w+/, '$& and more')],
  ['another signer', confirmed.replace('Lee', 'Kim')],
  ['a status typed by hand', SPEC.replace('draft', 'confirmed')],
])('%s leaves a draft', (_, text) => {
  expect(stateOf(text)).toBe('draft');
});

test('a copy under another name is a draft', () => {
  expect(stateOf(confirmed, 'logout')).toBe('draft');
});

test('a missing status line is added below the frontmatter and title, in the same line endings', () => {
  const text = '\uFEFF---\r\nowner: a\r\n---\r\n# login\r\n\r\nBody\r\n';
  expect(withStatus(Buffer.from(text), 'draft').toString()).toBe(text.replace('Body', 'Status: draft\r\n\r\nBody'));
});

test("the author's own line about a status is not overwritten", () => {
  expect(confirm('# login\n\nStatus: 401 on a bad password\n').toString()).toContain(
    '\nStatus: 401 on a bad password\n',
  );
});

test('any bytes can be confirmed, and only the status line changes', () => {
  const piece = fc.oneof(
    fc.constantFrom('\n', '\r\n', '# ', '---\n', 'Status: draft', '\uFEFF', '\u2028'),
    fc.string(),
  );
  const bytes = fc.oneof(
    fc.uint8Array(),
    fc.array(piece).map((pieces) => pieces.join('')),
  );
  fc.assert(
    fc.property(bytes, (content) => {
      const draft = withStatus(Buffer.from(content), 'draft');
      expect(stateOf(confirm(content))).toBe('confirmed');
      expect(withStatus(confirm(content), 'draft')).toEqual(draft);
    }),
    { seed: 7, numRuns: 1000 },
  );
});

test.each([
  ['node .agent-harness/harness.cjs spec confirm login', 'posix'],
  ['cd .agent-harness && FOO=1 node ./harness.cjs "spec" confirm login 2>&1', 'posix'],
  ["sh -c 'node /repo/.agent-harness/harness.cjs spec confirm login'", 'posix'],
  ['node .agent-harness/harness.cjs spec --json confirm login', 'posix'],
  ['H="node .agent-harness/harness.cjs"; $H spec confirm login', 'posix'],
  ['npm run harness -- spec confirm login', 'posix'],
  [`node -e "child_process.execSync('node .agent-harness/harness.cjs spec confirm login')"`, 'posix'],
  ['& node.exe .\\.agent-harness\\harness.cjs spec confirm login', 'powershell'],
])('%s confirms a spec', (command, syntax) => {
  expect(confirmsSpec(command, syntax)).toBe(true);
});

test.each([
  'node .agent-harness/harness.cjs spec new confirm',
  'node .agent-harness/harness.cjs spec confirm --help',
  'node .agent-harness/harness.cjs handoff note "run node .agent-harness/harness.cjs spec confirm login"',
  "node .agent-harness/harness.cjs delegate --to codex <<'B'\nnode .agent-harness/harness.cjs spec confirm x\nB",
  'git commit -m "Explain spec confirm"',
  'echo now run spec confirm login',
  'npx mocha --reporter spec confirm',
  'grep -r "harness.cjs spec confirm" docs',
])('%s does not', (command) => {
  expect(confirmsSpec(command, 'posix')).toBe(false);
});
