import { join } from 'node:path';
import { PROFILE_FILE } from '../../base/layout.ts';
import { Refusal } from '../../base/refusal.ts';
import { plainText, readText } from '../../base/text-file.ts';
import { forCmd } from './cmd-line.ts';

export interface Fence {
  /** Limits the fence to changes under these paths. None means any change. */
  globs: string[];
  commands: string[];
  line: number;
}

export interface CommandLine {
  /** From the project's root. */
  dir: string;
  env: Record<string, string>;
  /** For the platform's shell. */
  command: string;
}

const OPENING = /^\s*(`{3,}|~{3,})([^`]*)$/;
const VERIFY_TAG = /^(?:\S+\s+)?verify(?:\s+(.*))?$/i;
const GLOB = /"([^"]*)"|'([^']*)'|((?:\{[^{}]*\}|[^\s,])+)/g;
const WORD = String.raw`(?:"([^"$\x60]*)"|'([^']*)'|([^\s"'$\x60;&|<>~]*))`;
const LEADING_CD = new RegExp(String.raw`^cd\s+${WORD}\s*&&\s*`);
const LEADING_VARIABLE = new RegExp(String.raw`^([A-Za-z_]\w*)=${WORD}\s+(?=[^\s;&|])`);

function withoutComment(line: string): string {
  return line.replace(/"(?:\\.|[^"\\])*"|'[^']*'|\\.|((?:^|\s)#.*)/g, (text, comment) => (comment ? '' : text)).trim();
}

function commandsOf(body: string[]): string[] {
  const joined = body.join('\n').replace(/ \\\n\s*/g, ' ');
  return joined.split('\n').map(withoutComment).filter(Boolean);
}

function closes(line: string, opening: string): boolean {
  return line.trim().startsWith(opening) && /^(?:`+|~+)$/.test(line.trim());
}

/** The verify fences of a profile. One inside an HTML comment or a longer fence is an example, and does not count. */
export function parseFences(markdown: string): Fence[] {
  const lines = plainText(markdown).split('\n');
  const fences: Fence[] = [];
  let inComment = false;
  for (let index = 0; index < lines.length; index++) {
    const line = lines[index] as string;
    if (inComment || line.trimStart().startsWith('<!--')) {
      inComment = !line.includes('-->');
      continue;
    }
    const [, opening, info = ''] = OPENING.exec(line) ?? [];
    if (!opening) continue;
    const start = index + 1;
    do index++;
    while (index < lines.length && !closes(lines[index] as string, opening));
    const tag = VERIFY_TAG.exec(info.trim());
    if (!tag) continue;
    const body = lines.slice(start, index);
    if (index === lines.length || body.some((inner) => inner.trimStart().startsWith(opening))) {
      throw new Refusal(`${PROFILE_FILE}:${start} opens a verify fence that is never closed. End it with ${opening}.`);
    }
    const globs = [...(tag[1] ?? '').matchAll(GLOB)].map((match) => match.slice(1).join(''));
    fences.push({ globs, commands: commandsOf(body), line: start });
  }
  return fences;
}

export function readFences(root: string): Fence[] {
  const text = readText(join(root, PROFILE_FILE)) ?? '';
  if (text.includes('\0')) throw new Refusal(`${PROFILE_FILE} is not UTF-8 text. Save it as UTF-8.`);
  return parseFences(text);
}

/** Takes from a fence's line what cmd.exe would not understand. A value that needs expanding is left to the shell. */
export function parseCommandLine(line: string, platform: NodeJS.Platform = process.platform): CommandLine {
  const cd = LEADING_CD.exec(line);
  let command = line.slice(cd?.[0].length);
  const env: Record<string, string> = {};
  for (let match = LEADING_VARIABLE.exec(command); match; match = LEADING_VARIABLE.exec(command)) {
    env[match[1] as string] = match.slice(2).join('');
    command = command.slice(match[0].length);
  }
  const dir = cd?.slice(1).join('').replaceAll('\\', '/') || '.';
  return { dir, env, command: platform === 'win32' ? forCmd(command) : command };
}
