import { parse, TomlError } from 'smol-toml';
import { plainText } from '../base/text-file.ts';
import { sameJson } from './json-value.ts';
import { TextFault } from './lines.ts';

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

export function printPairs(pairs: [string, TomlValue][]): string {
  return pairs.map(([key, value]) => `${printKey(key)} = ${printValue(value)}\n`).join('');
}

/** Where the line under the table's header starts, however the header is spelled. */
export function offsetInTable(text: string, table: readonly string[]): number | undefined {
  const wanted = parseToml(`[${tableName(table)}]`);
  const headers = [...text.matchAll(/^[\uFEFF \t]*\[.*$\r?\n?/gm)];
  const header = headers.find(([line]) => sameJson(tryParseToml(line), wanted));
  return header && header.index + header[0].length;
}

/** Whether keys come before the text's first header, and so belong to the table above it. */
export function startsWithKeys(text: string): boolean {
  return /^[ \t]*([^#\s])/m.exec(text)?.[1]?.match(/[^[]/) != null;
}
