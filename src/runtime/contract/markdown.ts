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

export function printable(text: string): string {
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

/** A line that directly follows an item or a child continues it, as where a formatter has wrapped long lines. */
export function itemsOf(text: string): Item[] {
  const items: string[][] = [];
  let open: string[] | undefined;
  let isRunOn = false;
  for (const line of text.split('\n')) {
    const words = line.trim();
    if (BULLET.test(line)) {
      open = [words.replace(BULLET, '')];
      items.push(open);
    } else if (/^\S/.test(line)) open = undefined;
    else if (words) open?.push(isRunOn && !BULLET.test(words) ? `${open.pop()} ${words}` : words.replace(BULLET, ''));
    isRunOn = words !== '';
  }
  return items.map(([first = '', ...children]) => ({ text: first, children }));
}
