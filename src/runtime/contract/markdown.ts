// The little Markdown that entries use. Only lines that start in the first column carry meaning, and every later line
// of a user's text is indented, so no text can pass for a marker, a field or evidence.

/** A list item that starts in the first column, and the indented lines below it. */
export interface Item {
  text: string;
  children: string[];
}

const BULLET = /^[-*+][ \t]+/;
const CODE_SPAN = /(?<!`)(`+)(?!`)(.*?[^`])\1(?!`)/;
const LIST_VALUE = new RegExp(String.raw`${CODE_SPAN.source}|(?:\{[^{}]*\}|[^\s,、\x60])+`, 'g');

function printable(text: string): string {
  return text.replace(/\r\n?|[\u2028\u2029]/g, '\n').replace(/[^\P{Cc}\n\t]/gu, '');
}

export function oneLine(text: string): string {
  return printable(text).trim().replace(/\s+/g, ' ');
}

export function indented(text: string, depth: number): string {
  return printable(text).replace(/^(?=.)/gm, '  '.repeat(depth));
}

export function bullet(text: string, depth = 0): string {
  return `${'  '.repeat(depth)}- ${indented(text, depth + 1).trim()}`;
}

/** A run of backticks longer than any in the text. */
export function ticksAround(text: string, least: number): string {
  return '`'.repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), least));
}

export function code(text: string): string {
  const ticks = ticksAround(text, 1);
  const padding = ticks.length > 1 ? ' ' : '';
  return ticks + padding + printable(text).replaceAll('\n', ' ') + padding + ticks;
}

/** The content of the code span that starts a text, and what follows it. */
export function leadingCode(text: string): { content: string; rest: string } | undefined {
  const match = text.startsWith('`') ? CODE_SPAN.exec(text) : null;
  return match ? { content: (match[2] as string).trim(), rest: text.slice(match[0].length).trim() } : undefined;
}

/** Paths or names as people list them: in backticks or bare, with commas or spaces between. */
export function listValues(text: string): string[] {
  return [...text.matchAll(LIST_VALUE)].map(([bare, , quoted]) => quoted?.trim() ?? bare.replace(/^["']|["']$/g, ''));
}

export function itemsOf(text: string): Item[] {
  const items: Item[] = [];
  let open: Item | undefined;
  for (const line of text.split('\n')) {
    if (!line.trim()) continue;
    if (/^\s/.test(line)) open?.children.push(line.trim().replace(BULLET, ''));
    else if (!BULLET.test(line)) open = undefined;
    else {
      open = { text: line.replace(BULLET, '').trim(), children: [] };
      items.push(open);
    }
  }
  return items;
}
