import { blockBody, insertBlock } from '../formats/block.ts';
import { sameJson, valueAt } from '../formats/json-value.ts';
import { bomOf } from '../formats/lines.ts';
import { offsetInTable, parseToml, printPairs, startsWithKeys, tableName, tryParseToml } from '../formats/toml.ts';
import { blockNamed, planBlocks, type WantedBlock } from './blocks.ts';
import { editableText, type FileCase, type Outcome, type Remark } from './outcome.ts';
import type { TomlTable } from './wanted.ts';

/** Keys that the user wrote under a header of ours would fall into another table without it. */
function headerFor(base: string, following: string): string[] {
  return base.startsWith('[') && startsWithKeys(following) ? base.split('\n', 1) : [];
}

/** One block for a table: at the top for top-level keys, under the user's header where they have one, else last. */
function tableBlock(text: string, document: object, { table, values }: TomlTable, remarks: Remark[]): WantedBlock[] {
  const name = tableName(table);
  const block = blockNamed(text, name);
  const current = block ? blockBody(text, block) : '';
  const hasHeader = table.length > 0 && (block ? /^\s*\[/m.test(current) : offsetInTable(text, table) === undefined);
  const inBlock = valueAt(tryParseToml(current), hasHeader ? table : []);

  const pairs = Object.entries(values).filter(([key, value]) => {
    const theirs = valueAt(inBlock, [key]) === undefined ? valueAt(document, [...table, key]) : undefined;
    if (theirs !== undefined && !sameJson(theirs, value)) {
      remarks.push({ kind: 'kept', message: `your own ${tableName([...table, key])}` });
    }
    return theirs === undefined;
  });
  if (pairs.length === 0) return [];
  const body = (hasHeader ? `[${name}]\n` : '') + printPairs(pairs);
  const insert = (into: string): string | undefined => {
    const offset = table.length === 0 ? bomOf(into).length : (offsetInTable(into, table) ?? into.length);
    const inserted = insertBlock(into, offset, name, 'hash', body);
    const result = tryParseToml(inserted);
    return pairs.every(([key, value]) => sameJson(valueAt(result, [...table, key]), value)) ? inserted : undefined;
  };
  return [{ name, body, insert }];
}

/** TOML defines a table once, so the keys that several packs want in it share a block. */
function joinTables(tables: TomlTable[]): TomlTable[] {
  const joined = new Map<string, TomlTable>();
  for (const { table, values } of tables) {
    joined.set(tableName(table), { table, values: { ...joined.get(tableName(table))?.values, ...values } });
  }
  return [...joined.values()];
}

export function planToml(file: FileCase<'toml'>): Outcome {
  if (!file.wanted) return planBlocks(file, [], headerFor);
  const text = file.bytes ? editableText(file.path, file.bytes) : '';
  const document = parseToml(text);
  const kept: Remark[] = [];
  const blocks = joinTables(file.wanted.tables).flatMap((table) => tableBlock(text, document, table, kept));
  const outcome = planBlocks(file, blocks, headerFor);
  if (outcome.after) parseToml(outcome.after);
  return { ...outcome, remarks: [...kept, ...(outcome.remarks ?? [])] };
}
