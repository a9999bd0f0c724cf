// A team's template for a JSON or TOML file that the user shares adds to our entries: replacing them would unhook us.
import { getNodeValue } from 'jsonc-parser';
import { parseJson } from '../formats/json-parse.ts';
import { isObject, type Json, sameJson } from '../formats/json-value.ts';
import { TextFault } from '../formats/lines.ts';
import { parseToml, type TomlValue } from '../formats/toml.ts';
import type { JsonEntry, TomlTable } from '../plan/wanted.ts';

/** Our entries and the team's. The team's array items follow ours, and its keys win. Throws a TextFault. */
export function withTeamEntries(ours: JsonEntry[], text: string): JsonEntry[] {
  const entriesOf = (value: Json, at: string[]): JsonEntry[] => {
    const isOurKey = ours.some((entry) => entry.kind === 'key' && sameJson(entry.at, at));
    if (!isOurKey && Array.isArray(value)) return value.map((item) => ({ kind: 'item', at, value: item }));
    if (isOurKey || !isObject(value)) return [{ kind: 'key', at, value }];
    return Object.entries(value).flatMap(([key, child]) => entriesOf(child, [...at, key]));
  };
  const theirs = entriesOf(getNodeValue(parseJson(text, { comments: true })), []);
  const isReplaced = ({ at }: JsonEntry): boolean =>
    theirs.some((entry) => entry.kind === 'key' && sameJson(entry.at, at.slice(0, entry.at.length)));
  const byContent = new Map<string, JsonEntry>();
  for (const entry of [...ours.filter((entry) => !isReplaced(entry)), ...theirs]) {
    const content = JSON.stringify([entry.at, entry.value]);
    if (!byContent.has(content)) byContent.set(content, entry);
  }
  return [...byContent.values()];
}

function isTomlValue(value: unknown): value is TomlValue {
  if (Array.isArray(value)) return value.every((item) => typeof item === 'string');
  return ['string', 'number', 'boolean'].includes(typeof value);
}

/** Our tables and the team's, whose keys win. Throws a TextFault. */
export function withTeamTables(ours: TomlTable[], text: string): TomlTable[] {
  const tables = new Map<string, TomlTable>();
  const set = ({ table, values }: TomlTable): void => {
    const id = JSON.stringify(table);
    tables.set(id, { table, values: { ...tables.get(id)?.values, ...values } });
  };
  const add = (object: object, table: string[]): void => {
    for (const [key, value] of Object.entries(object)) {
      if (isTomlValue(value)) set({ table, values: { [key]: value } });
      else if (isObject(value) && !(value instanceof Date)) add(value, [...table, key]);
      else {
        const line = text.split('\n').findIndex((row) => row.includes(key)) + 1;
        throw new TextFault(line, `"${key}" must be text, a number, a boolean or a list of texts. Correct it.`);
      }
    }
  };
  ours.forEach(set);
  add(parseToml(text), []);
  return [...tables.values()];
}
