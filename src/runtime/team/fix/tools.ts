import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { findProgram } from '../../process/program.ts';
import type { Fixer } from './fixer.ts';
import { foldersOf } from './folders.ts';
import { biome, eslint, prettier } from './javascript.ts';
import { gofmt, ruff, rustfmt } from './toolchains.ts';

/** Formatters follow linters, whose fixes they tidy. Biome follows Prettier so that its formatter, where on, wins. */
export const FIXERS: Fixer[] = [eslint, prettier, biome, ruff, gofmt, rustfmt];

/** A fixer as one project has it: its program, and the folder that configures it. */
export interface Tool {
  fixer: Fixer;
  command: string;
  home: string;
}

/** The fixer's program, where it is installed. Takes absolute folders, nearest first. */
export function findFixer({ program, binaries, onPath }: Fixer, folders: string[]): string | undefined {
  // Most of these folders are absent, and building a full path in each would slow the hook after every edit.
  const present = folders.flatMap((dir) => binaries.map((folder) => `${dir}/${folder}`)).filter(existsSync);
  const places = present.map((dir) => join(dir, program));
  return [...places, ...(onPath ? [program] : [])].map((place) => findProgram(place)).find(Boolean);
}

/** The fixers for this file that the project has both installed and configured. */
export function toolsFor(root: string, file: string): Tool[] {
  const folders = foldersOf(root, file);
  return FIXERS.filter(({ files }) => files.test(file)).flatMap((fixer) => {
    const command = findFixer(fixer, folders);
    const home = command && folders.find(fixer.isConfiguredIn);
    return home ? [{ fixer, command, home }] : [];
  });
}
