import { diff3Merge } from 'node-diff3';
import { sameContent } from './same-content.ts';

/** Lines that both sides changed. `line` is where the user's lines start. */
export interface Clash {
  line: number;
  yours: string;
  new: string;
}

const linesOf = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [];

/** The side that changed, where only one did more than reformat. */
function oneSided(path: string, base: string, mine: string, next: string): string | undefined {
  if (sameContent(path, base, next) || sameContent(path, mine, next)) return mine;
  return sameContent(path, base, mine) ? next : undefined;
}

/** diff3 gives up on changes that merely touch. They still merge where each line changed on one side only. */
function lineByLine(path: string, base: string[], mine: string[], next: string[]): string | undefined {
  if (base.length === mine.length && base.length === next.length) {
    const lines = base.map((line, i) => oneSided(path, line, mine[i] as string, next[i] as string));
    return lines.includes(undefined) ? undefined : lines.join('');
  }
  const [old, yours, theirs] = [base.join(''), mine.join(''), next.join('')];
  if (base.length === 0) return undefined;
  if (yours.startsWith(old)) return theirs + yours.slice(old.length);
  if (yours.endsWith(`\n${old}`)) return yours.slice(0, -old.length) + theirs;
  if (theirs.startsWith(old)) return yours + theirs.slice(old.length);
  return theirs.endsWith(`\n${old}`) ? theirs.slice(0, -old.length) + yours : undefined;
}

/** Merges LF texts of the file at `path`. Where there are clashes, `text` holds the new side of each. */
export function mergeText(path: string, base: string, mine: string, next: string): { text: string; clashes: Clash[] } {
  const whole = oneSided(path, base, mine, next);
  if (whole !== undefined) return { text: whole, clashes: [] };
  const clashes: Clash[] = [];
  const terminated = mine && !mine.endsWith('\n') ? `${mine}\n` : mine;
  const regions = diff3Merge(linesOf(terminated), linesOf(base), linesOf(next)).map(({ ok, conflict }) => {
    if (!conflict) return ok?.join('');
    const { o, a, b, aIndex } = conflict;
    const merged = oneSided(path, o.join(''), a.join(''), b.join('')) ?? lineByLine(path, o, a, b);
    if (merged === undefined) clashes.push({ line: aIndex + 1, yours: a.join(''), new: b.join('') });
    return merged ?? b.join('');
  });
  return { text: regions.join(''), clashes };
}
