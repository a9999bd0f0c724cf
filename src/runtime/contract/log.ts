import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { HANDOFFS_DIR, HARNESS, LOG_FILE } from '../../base/layout.ts';
import { errorCode, Refusal } from '../../base/refusal.ts';
import { plainText, readBytes } from '../../base/text-file.ts';
import { ENTRY_FORMAT, type Handoff, parseEntry } from './handoff.ts';

/** Where one entry lies in a file, in bytes: from its start marker to past the line ending of its end marker. */
export interface Span {
  id: string;
  start: number;
  end: number;
}

export const MARKER = /^<!-- handoff:(start|end) ([\w-]{1,100}) -->\s*$/;
export const BOM = Buffer.from('\uFEFF');
const NEWLINE = 10;

/** The offsets of the lines that start with `prefix`. It searches bytes, so the text between costs next to nothing. */
export function linesStarting(bytes: Buffer, prefix: string): number[] {
  const first = bytes.subarray(0, BOM.length).equals(BOM) ? BOM.length : 0;
  const offsets: number[] = [];
  for (let at = bytes.indexOf(prefix); at >= 0; at = bytes.indexOf(prefix, at + prefix.length)) {
    if (at === first || bytes[at - 1] === NEWLINE) offsets.push(at);
  }
  return offsets;
}

export function lineEnd(bytes: Buffer, at: number): number {
  return bytes.indexOf(NEWLINE, at) + 1 || bytes.length;
}

function damage(bytes: Buffer, file: string, at: number, fault: string): Refusal {
  return new Refusal(`${file}:${bytes.toString('latin1', 0, at).split('\n').length} ${fault}`);
}

/**
 * Finds the entries. A lost marker or a merge conflict is refused: a guess could drop a handoff or take the
 * user's text.
 */
export function entrySpans(bytes: Buffer, file: string): Span[] {
  if (bytes[0] === 0xff || bytes[0] === 0xfe) throw new Refusal(`${file} is saved as UTF-16. Save it as UTF-8.`);
  const markers = linesStarting(bytes, '<!-- handoff:').flatMap((at) => {
    const [, kind, id] = MARKER.exec(bytes.toString('latin1', at, lineEnd(bytes, at))) ?? [];
    return id ? { kind, id, at } : [];
  });
  const last = markers.at(-1);
  const conflict = last && linesStarting(bytes.subarray(0, last.at), '<<<<<<< ')[0];
  if (conflict !== undefined && linesStarting(bytes, '>>>>>>> ').some((at) => at > (markers[0]?.at ?? 0))) {
    const remedy = file === LOG_FILE ? `Run: ${HARNESS} handoff resolve` : 'Settle it by hand.';
    throw damage(bytes, file, conflict, `holds a merge conflict. ${remedy}`);
  }
  const spans: Span[] = [];
  for (let index = 0; index < markers.length; index += 2) {
    const { kind, id, at } = markers[index] as (typeof markers)[number];
    const closing = markers[index + 1];
    if (kind === 'end') {
      throw damage(bytes, file, at, `ends an entry that has no start. Put <!-- handoff:start ${id} --> above it.`);
    }
    if (closing?.kind !== 'end' || closing.id !== id) {
      throw damage(bytes, file, at, `starts an entry that has no end. Put <!-- handoff:end ${id} --> below it.`);
    }
    spans.push({ id, start: at, end: lineEnd(bytes, closing.at) });
  }
  return spans;
}

export function parseLog(bytes: Buffer, file: string): Handoff[] {
  return entrySpans(bytes, file).map(({ id, start, end }) => {
    const handoff = parseEntry(id, bytes.subarray(start, end));
    if ((handoff.origin?.format ?? 0) <= ENTRY_FORMAT) return handoff;
    throw damage(bytes, file, start, 'is an entry from a newer create-agent-harness. Upgrade the harness.');
  });
}

export function readLog(root: string, file: string = LOG_FILE): Buffer {
  return readBytes(join(root, file)) ?? Buffer.alloc(0);
}

/** Newest first, with those of teammates. It runs no git. */
export function openHandoffs(root: string): Handoff[] {
  return parseLog(readLog(root), LOG_FILE);
}

export function closedFile(id: string): string {
  return `${HANDOFFS_DIR}/${id}.md`;
}

function closedFiles(root: string): string[] {
  try {
    const names = readdirSync(join(root, HANDOFFS_DIR));
    return names.filter((name) => name.endsWith('.md')).map((name) => `${HANDOFFS_DIR}/${name}`);
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return [];
    throw error;
  }
}

/** The closed handoffs whose text holds `mention`, such as a fingerprint. */
export function closedHandoffs(root: string, mention: string): Handoff[] {
  return closedFiles(root).flatMap((file) => {
    const bytes = readLog(root, file);
    return bytes.includes(mention) ? parseLog(bytes, file) : [];
  });
}

/** An entry as a reader needs it: without the harness's comments. */
export function handoffText({ bytes }: Handoff): string {
  return plainText(bytes.toString())
    .replace(/(?<=^|\n)<!-- handoff:[^\n]*\n*/g, '')
    .trim();
}
