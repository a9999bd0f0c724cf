import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { readText } from '../../../base/text-file.ts';

/** From the file's own folder up to the project's root. */
export function foldersOf(root: string, file: string): string[] {
  const folders = [dirname(file)];
  for (let dir = dirname(file); dir.length > root.length; dir = dirname(dir)) folders.push(dirname(dir));
  return folders;
}

/** Whether the folder has one of these names, with one of these endings. */
export function holds(dir: string, names: string[], endings: string[] = ['']): boolean {
  return names.some((name) => endings.some((ending) => existsSync(join(dir, name + ending))));
}

export function mentions(dir: string, name: string, pattern: RegExp): boolean {
  return pattern.test(readText(join(dir, name)) ?? '');
}

/** A package.json that is broken, perhaps by the edit just made, configures nothing. */
export function hasPackageKey(dir: string, key: string): boolean {
  try {
    return key in JSON.parse(readText(join(dir, 'package.json')) ?? '{}');
  } catch {
    return false;
  }
}
