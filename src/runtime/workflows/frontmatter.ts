/** A Markdown file's YAML frontmatter, unparsed, and the text after it. */
export function splitFrontmatter(markdown: string): { header: string; body: string } {
  const match = /^\s*---[ \t]*\n([\s\S]*?)\n---[ \t]*(?:\n|$)/.exec(markdown);
  return { header: match?.[1] ?? '', body: markdown.slice(match?.[0].length).trim() };
}
