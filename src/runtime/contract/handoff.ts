import { agentName } from './agents.ts';
import { bullet, code, itemsOf, listValues, oneLine } from './markdown.ts';

export const ENTRY_FORMAT = 1;

/** The paths that a handoff opens and closes to its implementer. */
export interface Bounds {
  scope: string[];
  forbid: string[];
  /** May be deleted, in or out of the scope. */
  delete: string[];
}

/** How things stood when the handoff opened. It is kept in a comment, so that edits to the entry show against it. */
export interface Origin extends Bounds {
  format: number;
  /** HEAD at the time, or an empty string before the first commit. */
  commit: string;
  /** The content ids of changed files that are other work than this handoff's. */
  changed: Record<string, string>;
}

/** What the author of a handoff states. */
export interface Terms extends Bounds {
  id: string;
  title: string;
  from: string;
  to: string;
  /** The git users whose agents it binds. None means everyone. */
  owners: string[];
  opened: string;
  spec: string;
  contract: string[];
  done: string[];
  next: string;
}

export interface Handoff extends Terms {
  implementers: string[];
  /** Files outside the scope that agents other than `to` edited, as they are free to. */
  othersEdits: string[];
  closed: boolean;
  abandoned: boolean;
  origin?: Origin;
  /** The whole entry as it is stored. */
  bytes: Buffer;
}

export const EVIDENCE_HEADING = '### Evidence';
export const NOTES_HEADING = '### Notes';
export const OTHERS_EDITS_LABEL = 'Edited by others';
export const ORIGIN_LINE = /<!-- handoff:origin (\{.*\}) -->/;
export const FIELD = /^[*_]*([A-Za-z][A-Za-z ]{0,30})[*_]*[:：](?:(?:\*\*|__)(?=\s|$))?(.*)$/s;

/**
 * Slashes are escaped as well as comment ends, so that replacing a path throughout the entry leaves this line
 * alone.
 */
export function originLine(origin: Origin): string {
  const json = JSON.stringify(origin)
    .replace(/[<>\u2028\u2029]|-(?=-)/g, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`)
    .replaceAll('/', '\\/');
  return `<!-- handoff:origin ${json} -->`;
}

const isTextList = (value: unknown): boolean => Array.isArray(value) && value.every((item) => typeof item === 'string');

/** Without a readable origin a handoff still binds; only its base is unknown. */
function parseOrigin(head: string): Origin | undefined {
  try {
    const origin = JSON.parse(ORIGIN_LINE.exec(head)?.[1] ?? '') as Origin;
    const isWhole = [origin.scope, origin.forbid, origin.delete, Object.values(origin.changed)].every(isTextList);
    return isWhole && /^[0-9a-f]*$/.test(origin.commit) ? origin : undefined;
  } catch {
    return undefined;
  }
}

export function renderEntry(terms: Terms, origin: Origin): string {
  const line = (label: string, value: string): string[] => (value ? [bullet(`${label}: ${value}`)] : []);
  const codes = (label: string, values: string[]): string[] => line(label, values.map(code).join(', '));
  const list = (label: string, values: string[]): string[] =>
    values.length > 0 ? [bullet(`${label}:`), ...values.map((value) => bullet(value, 1))] : [];
  return [
    `<!-- handoff:start ${terms.id} -->`,
    '',
    `## ${oneLine(terms.title)}`,
    '',
    ...line('From', terms.from),
    ...line('To', terms.to),
    ...codes('Scope', terms.scope),
    ...codes('Forbid', terms.forbid),
    ...codes('Delete', terms.delete),
    ...codes('Spec', terms.spec ? [terms.spec] : []),
    ...list('Contract', terms.contract),
    ...list('Done', terms.done),
    ...line('Next', terms.next),
    ...line('Implementers', terms.to),
    ...codes('Owners', terms.owners),
    ...line('Opened', terms.opened),
    '',
    originLine(origin),
    `<!-- handoff:end ${terms.id} -->`,
    '',
  ].join('\n');
}

/** Decodes an entry up to the first of these headings. Notes can run to megabytes, and no decision depends on them. */
function textBefore(bytes: Buffer, ...headings: string[]): string {
  const ends = headings.map((heading) => bytes.indexOf(`\n${heading}`)).filter((at) => at >= 0);
  return bytes.toString('utf8', 0, Math.min(bytes.length, ...ends));
}

export function oldestOf(handoffs: Handoff[]): Handoff | undefined {
  return handoffs.reduce<Handoff | undefined>((a, b) => (a && a.opened < b.opened ? a : b), undefined);
}

/** A handoff for `--json`. */
export function handoffData({ bytes: _bytes, origin: _origin, ...data }: Handoff): Omit<Handoff, 'bytes' | 'origin'> {
  return data;
}

export function parseEntry(id: string, bytes: Buffer): Handoff {
  const head = textBefore(bytes, NOTES_HEADING, EVIDENCE_HEADING);
  const fields = new Map<string, string[]>();
  for (const { text, children } of itemsOf(head)) {
    const [, label = '', value = ''] = FIELD.exec(text) ?? [];
    const key = label.trim().toLowerCase();
    if (!fields.has(key)) fields.set(key, []);
    for (const part of [value.trim(), ...children]) if (part) fields.get(key)?.push(part);
  }
  const texts = (key: string): string[] => fields.get(key) ?? [];
  const values = (key: string): string[] => texts(key).flatMap(listValues);
  const agents = (key: string): string[] =>
    texts(key).flatMap((text) => text.replace(/[`*]/g, '').split(',').map(agentName).filter(Boolean));
  return {
    id,
    title: /\n#{1,3} ([^\n]*)/.exec(head)?.[1]?.trim() ?? id,
    from: agents('from')[0] ?? '',
    to: agents('to')[0] ?? '',
    scope: values('scope'),
    forbid: values('forbid'),
    delete: values('delete'),
    spec: values('spec')[0] ?? '',
    contract: texts('contract'),
    done: texts('done'),
    next: texts('next').join(' '),
    implementers: [...new Set([...agents('to'), ...agents('implementers')])],
    owners: values('owners'),
    opened: texts('opened')[0] ?? '',
    othersEdits: values(OTHERS_EDITS_LABEL.toLowerCase()),
    closed: fields.has('closed'),
    abandoned: fields.has('abandoned'),
    origin: parseOrigin(head),
    bytes,
  };
}
