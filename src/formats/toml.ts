import { parse, TomlError } from 'smol-toml';
import { plainText } from '../base/text-file.ts';
import { sameJson } from './json-value.ts';
import { bomOf, TextFault } from './lines.ts';

export type TomlValue = string | number | boolean | string[];

export function parseToml(text: string): object {
  try {
    return parse(plainText(text), { integersAsBigInt: 'asNeeded' });
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const cause = error.message.split('\n')[0]?.replace('Invalid TOML document: ', '');
    throw new TextFault(error.line, `not valid TOML (${cause}). Correct it.`);
  }
}

export function tryParseToml(text: string): object | undefined {
  try {
    return parseToml(text);
  } catch {
    return undefined;
  }
}

// JSON's strings are TOML's, except that TOML forbids a bare DEL.
function printValue(value: TomlValue): string {
  if (Array.isArray(value)) return `[${value.map(printValue).join(', ')}]`;
  return JSON.stringify(value).replaceAll('\x7f', '\\u007f');
}

const printKey = (key: string): string => (/^[\w-]+$/.test(key) ? key : printValue(key));

export function tableName(table: readonly string[]): string {
  return table.map(printKey).join('.');
}

export function printPairs(values: Record<string, TomlValue>): string {
  return Object.entries(values)
    .map(([key, value]) => `${printKey(key)} = ${printValue(value)}\n`)
    .join('');
}

export function isHeader(line: string): boolean {
  return /^\s*\[/.test(line);
}

/** The first table header that passes the test. A line inside a string or a list only looks like one. */
function findHeader(text: string, test: (line: string) => boolean): RegExpExecArray | undefined {
  const lines = [...text.matchAll(/(?<=^\uFEFF?)[ \t]*\[.*$\r?\n?/gm)];
  return lines.find(({ 0: line, index }) => test(line) && tryParseToml(text.slice(0, index)));
}

/** Where the line under the table's header starts, however the header is spelled. */
export function offsetInTable(text: string, table: readonly string[]): number | undefined {
  const wanted = parseToml(`[${tableName(table)}]`);
  const header = findHeader(text, (line) => sameJson(tryParseToml(line), wanted));
  return header && header.index + header[0].length;
}

/** Where the top-level keys end: above the first header, the comments on it, and the blank lines before those. */
export function endOfTopLevel(text: string): number {
  const header = findHeader(text, () => true);
  if (!header) return text.length;
  const lines = text.slice(bomOf(text).length, header.index).split(/(?<=\n)/);
  // "#:schema" counts only on the first line.
  while (/^[ \t]*#(?!:)/.test(lines.at(-1) ?? '')) lines.pop();
  while (lines.at(-1)?.trim() === '') lines.pop();
  return bomOf(text).length + lines.join('').length;
}

/** Whether keys come before the text's first header, and so belong to the table above it. */
export function startsWithKeys(text: string): boolean {
  return /^[ \t]*([^#\s])/m.exec(text)?.[1]?.match(/[^[]/) != null;
}
