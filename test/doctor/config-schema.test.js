import { expect, test } from 'vitest';
import { parseConfig } from '../../src/config/read.ts';
import { configure, folder, installer, readJson } from '../support/project.js';

const dir = folder();
installer(dir, ['--yes']);

test('the config points to a schema that allows every setting and no other key', () => {
  const schema = readJson(dir, `.agent-harness/${readJson(dir, '.agent-harness/config.json').$schema}`);
  const defaults = parseConfig();
  expect(Object.keys(schema.properties).sort()).toEqual(['$schema', ...Object.keys(defaults)].sort());
  expect(schema).toMatchObject({ additionalProperties: false, required: [] });
  expect(schema.properties.hooks.additionalProperties).toBe(false);
  expect(schema.properties.hooks.properties.gate).toMatchObject({ type: 'boolean', default: true });
  expect(schema.properties.verify.properties.timeoutSeconds.description).toMatch(/deadline/);
  expect(schema.properties.agents.items.enum).toContain('gemini');
});

test('a mistyped key is named by the installer and by doctor', () => {
  configure(dir, { hooks: { fixOnEdti: false } });
  expect(installer(dir, ['--yes'])).toMatchObject({ code: 2, stderr: expect.stringContaining('"hooks.fixOnEdti"') });
  expect(installer(dir, ['doctor'])).toMatchObject({ code: 1, stdout: expect.stringContaining('"hooks.fixOnEdti"') });
});
