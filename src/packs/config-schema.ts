import { toJsonSchema } from '@valibot/to-json-schema';
import { CONFIG_SCHEMA_FILE } from '../base/layout.ts';
import { configSchema } from '../config/schema.ts';
import { printJson } from '../formats/json-print.ts';
import type { Wanted } from '../plan/wanted.ts';

/** What editors complete and check config.json with. Checks that JSON Schema cannot state are left to the programs. */
export function configSchemaFile(): Wanted {
  const { $schema, ...rules } = toJsonSchema(configSchema, { typeMode: 'input', errorMode: 'ignore' });
  const schema = { $schema, title: 'create-agent-harness settings', ...rules };
  return { kind: 'generated', path: CONFIG_SCHEMA_FILE, text: printJson(schema) };
}
