// Our settings form one block, which lies between the user's top-level keys and their first table. TOML defines a
// table once, so only keys for a table that the user has too need a further block, under their header.
import { blockBody, insertBlock } from '../formats/block.ts';
import { sameJson, valueAt } from '../formats/json-value.ts';
import {
  endOfTopLevel,
  isHeader,
  offsetInTable,
  parseToml,
  printPairs,
  startsWithKeys,
  tableName,
  tryParseToml,
} from '../formats/toml.ts';
import { addedLines, blockNamed, planBlocks, type WantedBlock } from './blocks.ts';
import { editableText, type FileCase, type Outcome, type Remark } from './outcome.ts';
import type { TomlTable } from './wanted.ts';

const MAIN = '';

/** The user's lines in a block, with those headers of ours without which their keys would fall into another table. */
function usersLines(base: string, body: string, following: string): string[] {
  const added = new Set(addedLines(base, body));
  const lines = body.split('\n').filter((line) => added.has(line) || isHeader(line));
  return lines.filter((line, i) => added.has(line) || startsWithKeys([...lines.slice(i + 1), following].join('\n')));
}

/** Several packs may want keys in one table. The top level comes first, as TOML demands. */
function joinTables(tables: TomlTable[]): TomlTable[] {
  const joined = new Map<string, TomlTable>([['', { table: [], values: {} }]]);
  for (const { table, values } of tables) {
    joined.set(tableName(table), { table, values: { ...joined.get(tableName(table))?.values, ...values } });
  }
  return [...joined.values()];
}

function bodyOf(text: string, name: string): string {
  const block = blockNamed(text, name);
  return block ? blockBody(text, block) : '';
}

/** The wanted tables less the keys that the user has set outside our blocks. */
function withoutUsersKeys(text: string, tables: TomlTable[], remarks: Remark[]): TomlTable[] {
  const document = parseToml(text);
  const main = tryParseToml(bodyOf(text, MAIN));
  return tables.flatMap(({ table, values }) => {
    const own = table.length > 0 ? tryParseToml(bodyOf(text, tableName(table))) : undefined;
    const pairs = Object.entries(values).filter(([key, value]) => {
      const path = [...table, key];
      const theirs = (valueAt(main, path) ?? valueAt(own, [key])) === undefined ? valueAt(document, path) : undefined;
      if (theirs !== undefined && !sameJson(theirs, value)) {
        remarks.push({ kind: 'kept', message: `your own ${tableName(path)}` });
      }
      return theirs === undefined;
    });
    return pairs.length > 0 ? [{ table, values: Object.fromEntries(pairs) }] : [];
  });
}

/** Inserts a block only where its keys then mean what they should. */
function inserter(
  name: string,
  tables: TomlTable[],
  place: (text: string) => number | undefined,
): WantedBlock['insert'] {
  return (text, body) => {
    const inserted = insertBlock(text, place(text) ?? text.length, name, 'hash', body);
    const document = tryParseToml(inserted);
    const isSet = ({ table, values }: TomlTable): boolean =>
      Object.keys(values).every((key) => valueAt(document, [...table, key]) !== undefined);
    return tables.every(isSet) ? inserted : undefined;
  };
}

function mainBlock(text: string, base: string, tables: TomlTable[]): WantedBlock[] {
  const block = blockNamed(text, MAIN);
  const [current, following] = [bodyOf(text, MAIN), block ? text.slice(block.end) : ''];
  const sections = new Map(
    tables.map(({ table, values }) => [table.length > 0 ? `[${tableName(table)}]` : '', printPairs(values)]),
  );
  if (sections.size === 0) return [];

  // A table in which the user has keys stays, and stays last where those keys follow the block.
  const ours = base.split('\n').filter(isHeader);
  for (const line of usersLines(base, current, following))
    if (ours.includes(line) && !sections.has(line)) sections.set(line, '');
  const last = startsWithKeys(following) ? current.split('\n').findLast(isHeader) : undefined;
  const body = [...sections]
    .sort(([a], [b]) => Number(a === last) - Number(b === last))
    .map(([header, pairs]) => (header && `${header}\n`) + pairs)
    .join('\n');
  const isMisplaced = (): boolean => startsWithKeys(following) && !last && body.split('\n').some(isHeader);
  return [{ name: MAIN, body, insert: inserter(MAIN, tables, endOfTopLevel), isMisplaced }];
}

function wantedBlocks(text: string, base: string, tables: TomlTable[]): WantedBlock[] {
  const block = blockNamed(text, MAIN);
  const outside = block ? text.slice(0, block.start) + text.slice(block.end) : text;
  const document = tryParseToml(outside);
  const isTaken = ({ table }: TomlTable): boolean =>
    table.length > 0 && document !== undefined && !tryParseToml(`${outside}\n[${tableName(table)}]\n`);
  const taken = tables.filter(isTaken);
  const others = taken.map((wanted) => {
    const name = tableName(wanted.table);
    const insert = inserter(name, [wanted], (into) => offsetInTable(into, wanted.table));
    return { name, body: printPairs(wanted.values), insert };
  });
  return [
    ...mainBlock(
      text,
      base,
      tables.filter((table) => !taken.includes(table)),
    ),
    ...others,
  ];
}

export function planToml(file: FileCase<'toml'>): Outcome {
  if (!file.wanted) return planBlocks(file, [], usersLines);
  const text = file.bytes ? editableText(file.path, file.bytes) : '';
  const kept: Remark[] = [];
  const tables = withoutUsersKeys(text, joinTables(file.wanted.tables), kept);
  const outcome = planBlocks(file, wantedBlocks(text, file.record?.blocks[MAIN] ?? '', tables), usersLines);
  if (outcome.after) parseToml(outcome.after);
  return { ...outcome, remarks: [...kept, ...(outcome.remarks ?? [])] };
}
