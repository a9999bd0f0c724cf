type Value = string | number | boolean | string[] | Record<string, string>;

/** A Markdown file with YAML frontmatter. Values are JSON-quoted, since `Use when: x` is not valid YAML as it is. */
export function withFrontmatter(fields: Record<string, Value | undefined>, body: string): string {
  const scalar = (value: Value): string => (/^[\w-]+$/.test(String(value)) ? String(value) : JSON.stringify(value));
  const lines = Object.entries(fields).flatMap(([key, value]) => {
    if (value === undefined) return [];
    if (Array.isArray(value)) return [`${key}:`, ...value.map((item) => `  - ${scalar(item)}`)];
    if (typeof value !== 'object') return [`${key}: ${scalar(value)}`];
    return [`${key}:`, ...Object.entries(value).map(([name, item]) => `  ${name}: ${scalar(item)}`)];
  });
  return `---\n${lines.join('\n')}\n---\n\n${body}`;
}

/** A Markdown file's YAML frontmatter, unparsed, and the text after it. Clients see it only where it comes first. */
export function splitFrontmatter(markdown: string): { header: string; body: string } {
  const match = /^---[ \t]*\n([\s\S]*?)\n---[ \t]*(?:\n|$)/.exec(markdown);
  return { header: match?.[1] ?? '', body: markdown.slice(match?.[0].length) };
}
