// Text is one character for each byte, as in log-edits.ts.

/** A line in the first column with the indented lines below it, such as a review with its findings. */
const BLOCK = /[^\r\n][^\n]*\n(?:(?:\r?\n)*[ \t][^\n]*\n)*/g;
const SECTION_START = /(?<=\n)(?=### |<!-- handoff:end )/;

const headingOf = (section: string): string => section.slice(0, section.indexOf('\n')).trim();
const blocksOf = (section: string): string[] => section.match(BLOCK) ?? [];
const wording = (block: string): string => block.replace(/[ \t\r\n]+/g, ' ');

/** Two copies of an entry as one. What only the second has goes under its own heading, where it keeps its meaning. */
export function mergeEntries(entry: string, other: string): string {
  const sections = entry.split(SECTION_START);
  for (const section of other.split(SECTION_START).slice(0, -1)) {
    const at = sections.findIndex((own) => headingOf(own) === headingOf(section));
    const own = sections[at];
    if (own === undefined) {
      sections.splice(-1, 0, section);
      continue;
    }
    const known = new Set(blocksOf(own).map(wording));
    const missing = blocksOf(section).filter((block) => !known.has(wording(block)));
    const end = own.indexOf('\n', own.trimEnd().length) + 1;
    sections[at] = own.slice(0, end) + missing.join('') + own.slice(end);
  }
  return sections.join('');
}
