// Each sample is a project as one format version stored it, less the runtime and the files whose text its lock holds.
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import {
  CHECKOUT,
  commit,
  folder,
  git,
  harness,
  installed,
  installer,
  read,
  readJson,
  write,
} from '../support/project.js';

const USERS =
  /^(?:CLAUDE_CODE_HANDOFF|\.claude\/rules\/project-|\.agent-harness\/(?:config\.json|handoffs|notes|specs|local))/;

function storedProject(sample) {
  const files = readJson(CHECKOUT, `test/stored/${sample}.json`);
  const records = Object.entries(JSON.parse(files['.agent-harness/lock.json']).files);
  const managed = records.filter(([, { kind }]) => kind === 'managed').map(([path, { text }]) => [path, text]);
  const dir = folder({ ...files, ...Object.fromEntries(managed) });
  git(dir, 'init', '-q');
  commit(dir);
  return { dir, files };
}

describe.each(['format-1'])('%s', (sample) => {
  test("today's runtime reads its evidence, log, spec and ledger", () => {
    const { dir } = storedProject(sample);
    // The evidence was recorded with the runtime ignored, so that it does not depend on the build.
    write(dir, { '.git/info/exclude': '*.cjs\n' });
    cpSync(join(installed(), '.agent-harness/harness.cjs'), join(dir, '.agent-harness/harness.cjs'));
    const json = (...args) => JSON.parse(harness(dir, [...args, '--json']).stdout);

    expect(json('gate', '--ref', 'HEAD')).toMatchObject({
      open: true,
      reviews: [{ by: 'claude', findings: [{ summary: 'Name the time zone' }] }],
    });
    expect(harness(dir, ['handoff', 'show']).stdout).toMatch(/Round totals[\s\S]*lib\/\*\*[\s\S]*Start with the cart/);
    expect(json('spec', 'list')).toMatchObject([{ name: 'coupons', state: 'confirmed' }]);
    expect(json('stats', '--days', '36500').total).toMatchObject({ calls: 1, inputTokens: 100, outputTokens: 20 });
  });

  test("today's installer upgrades it without a conflict, and changes nothing of the user's", () => {
    const { dir, files } = storedProject(sample);
    expect(JSON.parse(installer(dir, ['--json']).stdout)).toMatchObject({
      ok: true,
      conflicts: [],
      agents: ['claude'],
    });
    const own = Object.keys(files).filter((path) => USERS.test(path));
    expect(own.length).toBeGreaterThan(5);
    for (const path of own) expect(read(dir, path), path).toBe(files[path]);
  });
});
