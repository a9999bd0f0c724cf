import { readdirSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { attempt } from '../../base/attempt.ts';
import { type Invocation, invocations } from '../../shell/invocations.ts';
import type { Syntax, Word } from '../../shell/syntax.ts';
import type { ToolCall } from '../hooks/event.ts';

export type ShellCall = Extract<ToolCall, { kind: 'shell' }>;

/** An invocation, and the folder that it runs in. */
export type Step = Invocation & { cwd: string };

const MAX_MATCHES = 2000;
const parsed = new WeakMap<ShellCall, Step[]>();

/** What a shell call runs. Several checks ask, and the line is parsed once. */
export function stepsOf(call: ShellCall): Step[] {
  const steps =
    parsed.get(call) ??
    invocations(call.command, call.syntax).map((step) => ({ ...step, cwd: step.dirs.reduce(enter, call.cwd) }));
  parsed.set(call, steps);
  return steps;
}

/** A folder that a variable names, or that does not exist yet, is taken to be the current one. */
export function enter(cwd: string, dir: string): string {
  const path = pathOf(cwd, dir);
  return isFolder(path) ? path : cwd;
}

export function isFolder(path: string): boolean {
  return attempt(() => statSync(path, { throwIfNoEntry: false })?.isDirectory()) ?? false;
}

/** A path as a shell would read it, `~`, `$HOME` and `$PWD` included. */
export function pathOf(cwd: string, typed: string, platform: NodeJS.Platform = process.platform): string {
  const home = process.env.HOME ?? process.env.USERPROFILE ?? '~';
  const path = typed
    .replaceAll('\\', '/')
    .replace(/^(?:~|\$HOME|\$\{HOME\}|\$env:USERPROFILE)(?=\/|$)/i, () => home)
    .replace(/^(?:\$PWD|\$\{PWD\}|\$\(pwd\))(?=\/|$)/i, '.');
  // Git Bash writes C:\ as /c/.
  return resolve(cwd, platform === 'win32' ? path.replace(/^\/([a-z])\//i, '$1:/') : path);
}

/** The paths that a word names once the shell has expanded its braces and wildcards. `**` counts as `*`. */
export function pathsOf(cwd: string, { text, glob }: Pick<Word, 'text' | 'glob'>, syntax: Syntax = 'posix'): string[] {
  if (!glob) return [pathOf(cwd, text)];
  const [, before, choices, after] = /^([^{]*)\{([^{}]*,[^{}]*)\}(.*)$/s.exec(text) ?? [];
  const patterns = choices?.split(',').map((choice) => `${before}${choice}${after}`) ?? [text];
  return patterns.flatMap((pattern) => {
    const fixed = /^(?:[^*?[]*[\\/])?/.exec(pattern)?.[0] ?? '';
    const segments = pattern.slice(fixed.length).split(/[\\/]/);
    const step = (dirs: string[], segment: string): string[] =>
      dirs.flatMap((dir) => namesIn(dir, segment, syntax).map((name) => join(dir, name))).slice(0, MAX_MATCHES);
    return segments.reduce(step, [pathOf(cwd, fixed)]);
  });
}

function namesIn(dir: string, segment: string, syntax: Syntax): string[] {
  if (!/[*?[]/.test(segment) || segment.split(/\*+/).length > 6) return [segment];
  const source = segment.replace(/\*+|\?|\[!|[.+^$(){}|]/g, (sign) =>
    sign[0] === '*' ? '.*' : sign === '?' ? '.' : sign === '[!' ? '[^' : `\\${sign}`,
  );
  // PowerShell's wildcards ignore letter case, and on Windows a leading dot hides nothing from them.
  const isPosix = syntax === 'posix';
  const start = isPosix && segment[0] !== '.' ? '^(?!\\.)' : '^';
  const pattern = attempt(() => new RegExp(`${start}${source}$`, isPosix ? '' : 'i'));
  const names = attempt(() => readdirSync(dir))?.filter((name) => pattern?.test(name));
  // With no match the shell keeps the text, which is how `app/[id]` works.
  return names?.length ? names : segment.includes('*') || segment.includes('?') ? [] : [segment];
}

export function isRehearsal({ args, env }: Step): boolean {
  const hasFlag = args.some((arg) => /^--(?:dry-run(?:=true)?|help)$/.test(arg)) || args.at(-1) === '-h';
  return hasFlag || env.npm_config_dry_run === 'true';
}
