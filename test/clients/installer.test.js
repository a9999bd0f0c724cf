import { expect, test } from 'vitest';
import { installed } from '../support/project.js';
import { CLIENTS, drive } from './drivers/index.js';

const AGREEMENT = "Never revert another agent's work";
const OWN = 'Own words.\n';

test.each([
  ['claude', { 'AGENTS.md': '# Ours\n', 'CLAUDE.local.md': OWN }],
  ['codex', { 'AGENTS.override.md': OWN, '.codex/config.toml': '[features]\nhooks = true\n' }],
  ['gemini', { 'CONTEXT.md': OWN, '.gemini/settings.json': { context: { fileName: 'CONTEXT.md' } } }],
])('%s gets the agreement once where it reads another file than usual', async (id, files) => {
  const client = CLIENTS.find((other) => other.id === id);
  const result = await drive(client, { cwd: installed(files) });
  expect(result.code, result.output).toBe(0);
  expect([result.count(AGREEMENT), result.count(OWN.trim())]).toEqual([1, 1]);
});
