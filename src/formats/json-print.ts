import { isObject, type Json } from './json-value.ts';

const PRINT_WIDTH = 80;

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
  if (!style.unit || typeof value !== 'object' || value === null) return JSON.stringify(value);
  const inner = indent + style.unit;
  const members = Object.entries(value).filter(([, member]) => member !== undefined);
  const lines = members.map(([key, member], i) => {
    const label = isObject(value) ? `${JSON.stringify(key)}: ` : '';
    return label + printValue(member, style, inner, label.length + Number(i < members.length - 1));
  });
  const broken = `${lines.map((line) => style.eol + inner + line).join(',')}${style.eol}${indent}`;
  if (isObject(value)) return lines.length > 0 ? `{${broken}}` : '{}';
  const inline = `[${lines.join(', ')}]`;
  const isTable = value.length > 1 && value.every((row) => Array.isArray(row) && row.length > 1);
  return lines.length === 0 || (!isTable && fitsLine(inline, indent, taken)) ? inline : `[${broken}]`;
}

/** A whole file, as Prettier would leave it. Keys whose value is undefined are left out. */
export function printJson(value: unknown): string {
  return `${printValue(value as Json, { unit: '  ', eol: '\n' }, '', 0)}\n`;
}
