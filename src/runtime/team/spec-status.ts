// A spec's status is one line of its own text, so that it travels with the file and shows in a diff.
import { plainText } from '../../base/text-file.ts';

export type SpecStatus =
  /** `lapsed` says that the line claims a confirmation which does not fit the text. */
  { state: 'draft'; lapsed: boolean } | { state: 'confirmed'; by: string; at: string };

/** Only these two words make it our line: `Status: 404` is the author's text. */
const STATUS_LINE = /(?<=^(?:\xEF\xBB\xBF)?|\n)Status:[ \t*]*(?:draft|confirmed)\b[^\r\n]*/i;
const CONFIRMED = /^Status: confirmed by (.+) at (\S+), seal ([0-9a-f]{16})\s*$/;
/** A BOM, frontmatter and a title, each optional: what stays above a status line that has to be added. */
const OPENING = /^(?:\xEF\xBB\xBF)?(?:---\r?\n[\s\S]*?\n---\r?\n(?:\r?\n)?)?(?:# [^\n]*\n(?:\r?\n)?)?/;

export const DRAFT = 'draft';

/** Line endings, blank lines and trailing spaces do not count: checkouts and editors change them unasked. */
function seal(name: string, text: string, by: string, at: string): string {
  const lines = text.replace(STATUS_LINE, '').split('\n');
  const sealed = [name.normalize(), by, at, ...lines.map((line) => line.trimEnd()).filter(Boolean)].join('\n');
  return process.getBuiltinModule('node:crypto').createHash('sha256').update(sealed).digest('hex').slice(0, 16);
}

/** The seal covers the name and the text, so an edit, a copy or a hand-written status line leaves a draft. */
export function statusOf(name: string, bytes: Buffer): SpecStatus {
  const text = plainText(bytes.toString());
  const line = STATUS_LINE.exec(text)?.[0] ?? '';
  const [, by, at, found] = CONFIRMED.exec(line) ?? [];
  if (by && at && found === seal(name, text, by, at)) return { state: 'confirmed', by, at };
  return { state: 'draft', lapsed: /^Status:\W*confirmed/i.test(line) };
}

/** Sets or adds the status line. Working in Latin-1 keeps every other byte, whatever the file's encoding. */
export function withStatus(bytes: Buffer, status: string): Buffer {
  const text = bytes.toString('latin1');
  const line = Buffer.from(`Status: ${status}`).toString('latin1');
  const gap = text.includes('\r\n') ? '\r\n\r\n' : '\n\n';
  const edited = STATUS_LINE.test(text)
    ? text.replace(STATUS_LINE, () => line)
    : text.replace(OPENING, (opening) => opening + line + gap);
  return Buffer.from(edited, 'latin1');
}

export function withConfirmation(name: string, bytes: Buffer, by: string, at: string): Buffer {
  const text = plainText(withStatus(bytes, DRAFT).toString());
  return withStatus(bytes, `confirmed by ${by} at ${at}, seal ${seal(name, text, by, at)}`);
}
