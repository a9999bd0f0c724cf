import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { APPROVAL, fence, gate, LOG, must, open, PROFILE, project, shown } from '../contract/fixture.js';
import { read, write } from '../support/project.js';
import { CLIENTS, claude, codex, drive } from './drivers/index.js';

const HARNESS = 'node .agent-harness/harness.cjs';

describe.each(CLIENTS)('$id', (client) => {
  test('is briefed, held to its scope, and known by its shell', async () => {
    const cwd = project();
    open(cwd, { title: 'Total the marmalade', to: client.id });
    const steps = [
      client.write(join(cwd, 'docs/stray.md'), 'x\n'),
      client.write(join(cwd, 'src/total.js'), 'x\n'),
      client.shell(`${HARNESS} verify`),
      'done',
    ];
    const run = await drive(client, { cwd, steps });
    expect(run.count('Total the marmalade'), run.output).toBe(1);
    expect(run.outputs()[0]).toContain('Outside the scope of your handoff: docs/stray.md');
    expect(['docs/stray.md', 'src/total.js'].map((path) => existsSync(join(cwd, path)))).toEqual([false, true]);
    expect(shown(cwd)[0].evidence).toMatchObject([{ passed: true, by: client.id }]);
    expect(gate(cwd).unmet).toEqual(['review']);
  });

  test("is told when it edits inside another agent's scope, and is free outside it", async () => {
    const cwd = project();
    open(cwd, { to: client === codex ? 'claude' : 'codex' });
    const steps = ['src/total.js', 'docs/free.md'].map((path) => client.write(join(cwd, path), 'x\n'));
    const run = await drive(client, { cwd, steps: [...steps, 'done'] });
    expect(run.saw('Overlap: src/total.js'), run.output).toBe(true);
    expect(shown(cwd)).toMatchObject([
      { implementers: [expect.any(String), client.id], othersEdits: ['docs/free.md'] },
    ]);
  });
});

test("in Codex's sandbox, verify says that a check needs a secret file, and the user's run then counts", async () => {
  const secret = 'zq8Rk2mVx71LpT0aWc5N';
  const cwd = project({
    [PROFILE]: fence('node check.cjs'),
    'check.cjs': "console.log('reading settings'); require('fs').readFileSync('.env');",
    'test/server.pem': 'a tracked certificate\n',
  });
  write(cwd, { '.env': `API_TOKEN=${secret}\n`, 'src/total.js': 'x\n' });
  open(cwd);
  const run = await drive(codex, { cwd, steps: [codex.shell(`${HARNESS} verify`), 'done'] });
  expect(run.outputs()[0]).toMatch(
    /reading settings.*EACCES.*sandbox denies these secret files: \.env.*the user can run/s,
  );
  expect(run.saw(secret)).toBe(false);
  expect(gate(cwd).conditions[0].detail).toBe('failed on this content');

  must(cwd, ['verify']);
  const later = await drive(codex, { cwd, steps: [codex.shell(`${HARNESS} gate`), 'done'] });
  expect(later.outputs()[0]).toContain('verify: passed on this content, run by user');
});

test('Claude Code hands off, Codex implements and verifies, Claude Code reviews, and one more edit shuts the gate', async () => {
  const cwd = project({
    [PROFILE]: fence('node check.cjs'),
    'check.cjs': "require('assert').equal(require('./src/total.cjs')([1, 2]), 3);",
  });
  const terms = '--title "Sum the cart" --to codex --scope "src/**" --done "1 and 2 make 3"';
  await drive(claude, { cwd, steps: [claude.shell(`${HARNESS} handoff new ${terms}`), 'Handed off.'] });
  expect(shown(cwd)).toMatchObject([{ from: 'claude', to: 'codex' }]);

  const approval = `echo '${JSON.stringify(APPROVAL)}' | ${HARNESS} review --record --by`;
  const implementing = await drive(codex, {
    cwd,
    steps: [
      codex.shell(`${HARNESS} verify`),
      codex.write(join(cwd, 'src/total.cjs'), 'module.exports = (items) => items.reduce((a, b) => a + b);\n'),
      codex.shell(`${HARNESS} verify && ${HARNESS} handoff note "An empty cart is untested"`),
      codex.shell(`${approval} codex`),
      'Implemented.',
    ],
  });
  expect(implementing.count('Sum the cart')).toBe(1);
  expect(implementing.outputs()[0]).toContain('Verify failed');
  expect(implementing.outputs()[3]).toContain('only an implementer (codex) has approved');
  expect(gate(cwd)).toMatchObject({ code: 1, unmet: ['review'] });

  const reviewing = await drive(claude, { cwd, steps: [claude.shell(`${approval} claude`), 'Approved.'] });
  expect(reviewing.count('An empty cart is untested')).toBe(1);
  expect(read(cwd, LOG)).toContain('by claude, recorded by claude');
  expect(gate(cwd).code).toBe(0);

  await drive(codex, { cwd, steps: [codex.write(join(cwd, 'src/extra.cjs'), 'x\n'), 'One more thing.'] });
  expect(gate(cwd)).toMatchObject({ code: 1, unmet: ['verify', 'review'], differing: ['src/extra.cjs'] });
});
