import { existsSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { parseShell } from '../shell/parse.ts';
import { pathIn } from './paths.ts';
import { effectsOf } from './scripts/effects.ts';
import { openTree } from './tree.ts';

export interface CommandFaults {
  /** Sentences for each folder, script, target or wrapper that the command names in vain. */
  missing: string[];
  /** Why it should not run unattended, each to follow "it": `rewrites files`. */
  hazards: string[];
}

/** Judges a line of a verify fence. It does not look at PATH. */
export function commandFaults(root: string, line: string): CommandFaults {
  let dir = '.';
  for (const { words } of parseShell(line)) {
    const [program = '', operand = ''] = words.map(({ text, dynamic }) => (dynamic ? '' : text));
    const path = program === 'cd' ? operand : program.includes('/') ? program : '';
    if (!path || isAbsolute(path) || path[0] === '~') continue;
    if (!existsSync(join(root, dir, path))) return { missing: [`${pathIn(dir, path)} does not exist`], hazards: [] };
    if (program === 'cd') dir = pathIn(dir, path);
  }
  const { missing, hazards } = effectsOf(openTree(root), { dir: '.', script: line });
  return { missing, hazards: [...hazards] };
}
