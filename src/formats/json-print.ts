import type { Json } from './json-value.ts';

const PRINT_WIDTH = 80;
/** A list that JSON.stringify has spread over lines, and that holds no list or object with members. */
const FLAT_LIST = /(?<![^\n])([ \t]*)((?:"(?:[^"\\\n]|\\.)*": )?)\[\n((?:[^\n]*[^[{\n]\n)+?)\1\](,?)/g;

export interface JsonStyle {
  /** One level of indentation; empty for a minified file. */
  unit: string;
  eol: string;
}

/** Whether `text` fits on a line after `indent` and `taken` other columns. */
export function fitsLine(text: string, indent: string, taken: number): boolean {
  return !text.includes('\n') && indent.replaceAll('\t', '  ').length + taken + text.length <= PRINT_WIDTH;
}

/** A value as Prettier lays it out, on a line that starts with `indent` and has `taken` more columns in use. */
export function printValue(value: Json, style: JsonStyle, indent: string, taken: number): string {
  const text = JSON.stringify(value, null, style.unit).replace(FLAT_LIST, (list, depth, label, items, comma, at) => {
    const line = `${label}[${items.trim().replace(/\n\s*/g, ' ')}]${comma}`;
    return fitsLine(line, indent + depth, at === 0 ? taken : 0) ? depth + line : list;
  });
  return text.replaceAll('\n', style.eol + indent);
}

/** A whole file, as Prettier would leave it. Keys whose value is undefined are left out. */
export function printJson(value: unknown): string {
  return `${printValue(value as Json, { unit: '  ', eol: '\n' }, '', 0)}\n`;
}
