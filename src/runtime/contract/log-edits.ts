// Pure edits of the log and its entries. They work on one character for each byte, so that whatever the user wrote
// survives as it is, even where it is not valid UTF-8.
import { EVIDENCE_HEADING, FIELD, NOTES_HEADING, ORIGIN_LINE, type Origin, originLine } from './handoff.ts';
import { lineEnd, linesStarting, type Span } from './log.ts';
import { bullet } from './markdown.ts';

const LIST_MARKER = '<!-- handoff:list -->';
const END_MARKER = '<!-- handoff:end ';
const PREAMBLE = /^(?:\xEF\xBB\xBF)?(?:---\r?\n(?:.*\r?\n){1,200}?---\r?\n)?/;

export function lineEnding(bytes: Buffer): string {
  return bytes[bytes.indexOf('\n') - 1] === 13 ? '\r\n' : '\n';
}

function splice(bytes: Buffer, start: number, end: number, text: string): Buffer {
  const added = Buffer.from(text.replaceAll('\n', lineEnding(bytes)));
  return Buffer.concat([bytes.subarray(0, start), added, bytes.subarray(end)]);
}

/**
 * Puts an entry above the others. The first goes below the seed's marker or, in a log of the user's own, at the
 * top.
 */
export function insertEntry(log: Buffer, spans: Span[], entry: string): Buffer {
  const [marker] = linesStarting(log, LIST_MARKER);
  if (!spans[0] && marker !== undefined) {
    const at = lineEnd(log, marker);
    return splice(log, at, at, `${log[at - 1] === 10 ? '' : '\n'}\n${entry}`);
  }
  const at = spans[0]?.start ?? (PREAMBLE.exec(log.toString('latin1'))?.[0].length as number);
  return splice(log, at, at, `${entry}\n`);
}

/** Takes out an entry with the one blank line that came with it. */
export function removeEntry(log: Buffer, { start, end }: Span): Buffer {
  const after = /^\r?\n/.exec(log.toString('latin1', end, end + 2))?.[0].length ?? 0;
  const before = /\n(\r?\n)$/.exec(log.toString('latin1', Math.max(0, start - 3), start))?.[1]?.length ?? 0;
  const isAfter = after > 0 && (before === 0 || after === lineEnding(log).length);
  return isAfter ? splice(log, start, end + after, '') : splice(log, start - before, end, '');
}

export function replaceEntry(log: Buffer, { start, end }: Span, entry: Buffer): Buffer {
  return Buffer.concat([log.subarray(0, start), entry, log.subarray(end)]);
}

function firstLine(entry: Buffer, prefixes: string[], after = 0): number {
  const offsets = prefixes.map((prefix) => linesStarting(entry, prefix).find((at) => at > after) ?? entry.length);
  return Math.min(...offsets);
}

/** Adds lines below the last text that precedes `limit`. */
function appendBefore(entry: Buffer, limit: number, lines: string): Buffer {
  let last = limit - 1;
  while (last > 0 && ' \t\r\n'.includes(String.fromCharCode(entry[last] as number))) last--;
  const at = lineEnd(entry, last);
  return splice(entry, at, at, at === limit ? `${lines}\n\n` : `${lines}\n`);
}

/** Adds a list item at the end of the evidence or the notes, and the heading too where it is missing. */
export function appendItem(entry: Buffer, heading: string, item: string): Buffer {
  const [start] = linesStarting(entry, heading);
  if (start === undefined) {
    const limit = firstLine(entry, heading === EVIDENCE_HEADING ? [NOTES_HEADING, END_MARKER] : [END_MARKER]);
    return appendBefore(entry, limit, `\n${heading}\n\n${item}`);
  }
  const limit = firstLine(entry, ['### ', END_MARKER], start);
  const isEmpty = !entry.toString('latin1', lineEnd(entry, start), limit).trim();
  return appendBefore(entry, limit, isEmpty ? `\n${item}` : item);
}

/** The list items between two offsets, each with the indented lines below it. */
export function itemSpans(entry: Buffer, from: number, to: number): { text: string; start: number; end: number }[] {
  const items = entry.toString('latin1', from, to).matchAll(/^[-*+][ \t]+(.*)\r?\n(?:(?:\r?\n)*[ \t].*\r?\n)*/gm);
  return [...items].map(({ 0: whole, 1: text = '', index }) => ({
    text,
    start: from + index,
    end: from + index + whole.length,
  }));
}

export function removeItems(entry: Buffer, items: { start: number; end: number }[]): Buffer {
  return items.reduceRight((rest, { start, end }) => splice(rest, start, end, ''), entry);
}

/** Replaces a field, or adds it below the last one. */
export function setField(entry: Buffer, label: string, value: string): Buffer {
  const limit = firstLine(entry, [EVIDENCE_HEADING, NOTES_HEADING, END_MARKER]);
  const items = itemSpans(entry, 0, limit);
  const old = items.find(({ text }) => FIELD.exec(text)?.[1]?.trim().toLowerCase() === label.toLowerCase());
  const at = items.at(-1)?.end ?? limit;
  return splice(entry, old?.start ?? at, old?.end ?? at, `${bullet(`${label}: ${value}`)}\n`);
}

export function setOrigin(entry: Buffer, origin: Origin): Buffer {
  const old = ORIGIN_LINE.exec(entry.toString('latin1'));
  return old ? splice(entry, old.index, old.index + old[0].length, originLine(origin)) : entry;
}
