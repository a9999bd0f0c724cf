// Each parser is loaded with `require` when a project first needs it: most projects need none of them.
import type { XmlElement } from '@rgrove/parse-xml';
import type { ParseError } from 'jsonc-parser';
import { messageOf } from '../base/refusal.ts';
import { isObject } from '../formats/json-value.ts';
import type { Tree } from './tree.ts';

function parsed<T>(tree: Tree, path: string, format: string, parse: (text: string) => T): T | undefined {
  return tree.once(`${format} ${path}`, () => {
    const text = tree.text(path);
    if (text === undefined) return undefined;
    try {
      return parse(text);
    } catch (error) {
      const cause = messageOf(error).split(/\n|, (?:\.\.\.)?"/)[0];
      const line = (error as { line?: number }).line;
      const where = format === 'TOML' && line ? `, line ${line}` : '';
      tree.problems.set(path, `not valid ${format} (${cause}${where}). Correct it and run again`);
      return undefined;
    }
  });
}

export function readJsonFile(tree: Tree, path: string): unknown {
  return parsed(tree, path, 'JSON', (text) => {
    const value: unknown = JSON.parse(text);
    if (!isObject(value)) throw new Error('it holds no object');
    return value;
  });
}

/** JSON with comments and trailing commas, as turbo.json, nx.json and global.json allow. */
export function readJsonc(tree: Tree, path: string): unknown {
  return parsed(tree, path, 'JSON', (text) => {
    const { parse, printParseErrorCode } = require('jsonc-parser') as typeof import('jsonc-parser');
    const errors: ParseError[] = [];
    const value: unknown = parse(text, errors, { allowTrailingComma: true });
    if (errors[0]) throw new Error(`${printParseErrorCode(errors[0].error)} at position ${errors[0].offset}`);
    return value;
  });
}

export function readToml(tree: Tree, path: string): unknown {
  return parsed(tree, path, 'TOML', (text) => (require('smol-toml') as typeof import('smol-toml')).parse(text));
}

export function readYaml(tree: Tree, path: string): unknown {
  return parsed(tree, path, 'YAML', (text) => (require('js-yaml') as typeof import('js-yaml')).loadAll(text)[0]);
}

/** Every element of an XML file, the root first. */
export function readXml(tree: Tree, path: string): XmlElement[] | undefined {
  return parsed(tree, path, 'XML', (text) => {
    const { parseXml } = require('@rgrove/parse-xml') as typeof import('@rgrove/parse-xml');
    const elements = [parseXml(text, { ignoreUndefinedEntities: true }).root as XmlElement];
    for (const { children } of elements) {
      for (const child of children) if (child.type === 'element') elements.push(child as XmlElement);
    }
    return elements;
  });
}

/** The value under these keys. A manifest may hold anything anywhere, so these readers never assume a shape. */
export function field(value: unknown, ...keys: string[]): unknown {
  return keys.reduce((inner, key) => (Object.hasOwn(table(inner), key) ? table(inner)[key] : undefined), value);
}

export function table(value: unknown): Record<string, unknown> {
  return isObject(value) ? value : {};
}

export function keysAt(value: unknown, ...keys: string[]): string[] {
  return Object.keys(table(field(value, ...keys)));
}

/** The strings of a list, or a lone string as a list. */
export function stringsAt(value: unknown, ...keys: string[]): string[] {
  return [field(value, ...keys)].flat().filter((item) => typeof item === 'string');
}

export function stringAt(value: unknown, ...keys: string[]): string | undefined {
  const found = field(value, ...keys);
  return typeof found === 'string' ? found : undefined;
}
