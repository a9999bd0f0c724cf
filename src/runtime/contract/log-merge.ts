// Git cuts similar entries into interleaved hunks. Reading each side of the conflict by itself tells which entry every
// line belongs to, and so puts them together again. Text is one character for each byte, as in log-edits.ts.
import { LOG_FILE } from '../../base/layout.ts';
import { Refusal } from '../../base/refusal.ts';
import { mergeEntries } from './entry-merge.ts';
import { parseEntry } from './handoff.ts';
import { BOM, MARKER } from './log.ts';
import { lineEnding } from './log-edits.ts';

const SIDES = ['ours', 'theirs'] as const;
type Side = (typeof SIDES)[number];

interface Line {
  text: string;
  /** Undefined for a line that both sides have. */
  side?: Side;
  number: number;
  /** The entry that the line is part of on each side. */
  entry: Partial<Record<Side, string>>;
}

type Region = 'shared' | Side | 'base';
const NEXT_REGION: Record<Region, [marker: RegExp, next: Region][]> = {
  shared: [[/^<{7}\s/, 'ours']],
  ours: [
    [/^\|{7}\s/, 'base'],
    [/^={7}\s*$/, 'theirs'],
  ],
  base: [[/^={7}\s*$/, 'theirs']],
  theirs: [[/^>{7}(?:\s|$)/, 'shared']],
};

function refuse(line: number, fault: string): never {
  throw new Refusal(
    `${LOG_FILE}:${line} ${fault}. Settle it by hand, or start again: git checkout --merge ${LOG_FILE}`,
  );
}

function withoutMarkers(texts: string[]): Line[] {
  const lines: Line[] = [];
  let region = 'shared' as Region;
  for (const [index, text] of texts.entries()) {
    const next = NEXT_REGION[region].find(([marker]) => marker.test(text))?.[1];
    if (next) region = next;
    else if (region !== 'base')
      lines.push({ text, side: region === 'shared' ? undefined : region, number: index + 1, entry: {} });
  }
  if (region !== 'shared') refuse(texts.length, 'ends inside a conflict');
  return lines;
}

function assignEntries(lines: Line[], side: Side): void {
  let open: string | undefined;
  for (const line of lines.filter((candidate) => (candidate.side ?? side) === side)) {
    const [, kind, id] = MARKER.exec(line.text) ?? [];
    if (kind && open !== (kind === 'end' ? id : undefined))
      refuse(line.number, 'is a marker that has lost its partner');
    line.entry[side] = id ?? open;
    if (kind) open = kind === 'start' ? id : undefined;
  }
  if (open) refuse(lines.at(-1)?.number ?? 1, `ends inside the entry ${open}`);
}

/** One entry from its lines on both sides. */
function joinCopies(id: string, lines: Line[]): Buffer {
  const textOn = (side: Side): string => lines.map(({ entry, text }) => (entry[side] === id ? text : '')).join('');
  return Buffer.from(SIDES.map(textOn).filter(Boolean).reduce(mergeEntries), 'latin1');
}

/**
 * A conflicted log with every entry whole, newest first, and the free text of both sides; undefined if it has no
 * conflict.
 */
export function mergeLog(log: Buffer): Buffer | undefined {
  const bom = log.subarray(0, BOM.length).equals(BOM) ? BOM : Buffer.alloc(0);
  const texts = log.toString('latin1', bom.length).match(/[^\n]*\n|[^\n]+/g) ?? [];
  const lines = withoutMarkers(texts);
  if (lines.length === texts.length) return undefined;
  for (const side of SIDES) assignEntries(lines, side);

  const linesById = new Map<string, Line[]>();
  // Free text in order, with a null wherever an entry starts.
  const layout: (string | null)[] = [];
  for (const line of lines) {
    const ids = (line.side ? [line.side] : SIDES).map((side) => line.entry[side]);
    for (const id of new Set(ids)) {
      if (id === undefined) layout.push(line.text);
      else if (linesById.has(id)) linesById.get(id)?.push(line);
      else {
        linesById.set(id, [line]);
        layout.push(null);
      }
    }
  }

  const entries = [...linesById].map(([id, own]) => parseEntry(id, joinCopies(id, own)));
  entries.sort((a, b) => b.opened.localeCompare(a.opened));
  const pieces = layout.map((text, index) => {
    if (text !== null) return text;
    const entry = entries.shift()?.bytes.toString('latin1') as string;
    return layout[index + 1] === null ? entry + lineEnding(log) : entry;
  });
  return Buffer.concat([bom, Buffer.from(pieces.join(''), 'latin1')]);
}
