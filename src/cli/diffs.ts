import { formatPatch, OMIT_HEADERS, structuredPatch } from 'diff';
import type { Change } from '../plan/plan.ts';
import { colors } from './colors.ts';

const MAX_DIFF_MS = 2000;

/** The change as a unified diff; undefined for a generated file, and where the two versions are too far apart. */
export function unifiedDiff({ path, before, after, generated }: Change): string | undefined {
  if (generated) return undefined;
  const options = { context: 3, timeout: MAX_DIFF_MS };
  const patch = structuredPatch(path, path, before?.toString() ?? '', after ?? '', '', '', options);
  const [from, to] = [before ? `a/${path}` : '/dev/null', after === undefined ? '/dev/null' : `b/${path}`];
  return patch && `--- ${from}\n+++ ${to}\n${formatPatch(patch, OMIT_HEADERS)}`;
}

export function coloured(diff: string): string[] {
  const paints: Record<string, (line: string) => string> = { '+': colors.green, '-': colors.red, '@': colors.cyan };
  return diff
    .trimEnd()
    .split(/\r?\n/)
    .map((line, i) => (i < 2 ? colors.bold : (paints[line.charAt(0)] ?? String))(line));
}
