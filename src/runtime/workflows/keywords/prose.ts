/** Stands where something was taken out, so that the words on either side do not become neighbours. */
const GAP = '\uFFFC';

/** Lines that were pasted rather than said. */
const PASTED_LINES = [
  // A block quotation, a shell prompt, a code comment, a diff or a table row.
  /^ {0,3}(?:>|\$ |\/\/|\/\*|#!|@@|\|)/,
  // Indented code, but not a nested list.
  /^(?: {4}|\t)(?!\s*(?:[-*+]|\d+[.)])\s)/,
  // An item of a list of names.
  /^\s*(?:[-*+]|\d+[.)]) \S+\s*$/,
  // A statement, or a key with a one-word value.
  /(?:\{|[)\]'"\w];)\s{0,8}$|^\s*(?:- )?[\w.-]+:\s*(?:true|false|on|off|yes|no|null|enabled|disabled|[\d.]+),?\s*$/,
  // A log line.
  /^\s*\[?(?:\d{4}-\d\d-\d\d|\d\d:\d\d:\d\d|(?:INFO|WARN|WARNING|DEBUG|ERROR|FAIL|PASS)\b|\w*Error:|Author:)/,
];

/** The bounds keep an unclosed mark from costing a pass over the rest of the prompt each time. */
const QUOTED = new RegExp(
  [
    '``[^\\n]{1,400}?``',
    '`[^`\\n]{1,400}`',
    '(?<!\\d)"[^"]{0,2000}"',
    // An apostrophe inside a word neither opens nor closes a quotation.
    "(?<!\\w)['‘](?:[^'‘’\\n]|(?<=\\w)['’](?=\\w)){1,400}['’](?!\\w)",
    ...['“”', '„“', '«»', '「」', '『』', '《》', '〈〉', '＂＂'].map(
      ([open, close]) => `${open}[^${open}${close}]{0,2000}${close}`,
    ),
    '<!--[^<]{0,2000}?-->',
    '\\bhttps?://[!-~]+',
  ].join('|'),
  'g',
);

/** What ends the code fence or the element that this line opens, where the line does not end it itself. */
function closerOf(line: string, closingTags: Set<string>): string | undefined {
  const fence = /`{3,}(?=[^`]*$)|^\s*~{3,}/.exec(line)?.[0].trim();
  if (fence) return line.indexOf(fence) === line.lastIndexOf(fence) ? fence : undefined;
  const tag = `</${/^\s*<([\w-]+)[\s>]/.exec(line)?.[1]}>`;
  return closingTags.has(tag) && !line.includes(tag) ? tag : undefined;
}

/** What the user says in their own voice: the prompt less its code, quotations, links and pasted output. */
export function prose(prompt: string): string {
  const closingTags = new Set(prompt.match(/<\/[\w-]+>/g));
  let closer: string | undefined;
  const lines = prompt
    .trim()
    .split(/\r?\n/)
    .map((line) => {
      if (closer) {
        if (line.includes(closer)) closer = undefined;
        return GAP;
      }
      closer = closerOf(line, closingTags);
      if (closer) return `${line.slice(0, Math.max(0, line.indexOf(closer)))}${GAP}`;
      return PASTED_LINES.some((pattern) => pattern.test(line)) ? GAP : line;
    });
  return lines
    .join('\n')
    .replace(QUOTED, GAP)
    .replace(/<([\w-]+)(?: [^<>]{0,200})?>[^<]{0,2000}<\/\1>/g, GAP)
    .replace(/\*\*([^*\n]{1,80})\*\*/g, '$1')
    .normalize('NFKC')
    .replaceAll('’', "'");
}
