import { join } from 'node:path';
import * as v from 'valibot';
import { CONFIG_FILE } from '../base/layout.ts';
import { Refusal } from '../base/refusal.ts';
import { readJson } from '../base/text-file.ts';
import { CONFIG_VERSION, type Config, configSchema } from './schema.ts';

const MAX_CONFIG_BYTES = 1024 * 1024;

/** Validates a file's value against a schema, naming each wrong key. */
export function parseSettings<Schema extends v.GenericSchema>(
  schema: Schema,
  value: unknown,
  file: string,
): v.InferOutput<Schema> {
  const result = v.safeParse(schema, value);
  if (result.success) return result.output;
  const faults = result.issues.map((issue) => {
    const key = v.getDotPath(issue) ?? 'the top level';
    return issue.expected === 'never' ? `unknown key "${key}"` : `"${key}": ${issue.message}`;
  });
  throw new Refusal(`${file}: ${faults.join('; ')}. Correct or delete it.`);
}

/** The config with every default filled in. */
export function parseConfig(value: unknown = {}): Config {
  const version = (value as { version?: unknown } | null)?.version;
  if (typeof version === 'number' && version > CONFIG_VERSION) {
    throw new Refusal(`${CONFIG_FILE} has format ${version}, from a newer create-agent-harness. Use that version.`);
  }
  return parseSettings(configSchema, value, CONFIG_FILE);
}

/** The project's config, or undefined where it has none. */
export function readConfig(root: string): Config | undefined {
  const value = readJson(join(root, CONFIG_FILE), MAX_CONFIG_BYTES);
  return value === undefined ? undefined : parseConfig(value);
}
