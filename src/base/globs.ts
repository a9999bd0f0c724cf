const WILDCARDS: Record<string, string> = {
  '**/': '(?:[^/]+/)*',
  '/**': '(?:/.*)?',
  '**': '.*',
  '*': '[^/]*',
  '?': '[^/]',
};
const TOKEN = /(?<=^|\/)(?:\*\*\/)+|\/\*\*$|^\*\*$|\*+|\?|\{[^{}]*,[^{}]*\}|[.+^$()[\]{}|\\]/g;

function expression(glob: string): string {
  return glob.replace(TOKEN, (token, at: number) => {
    if (token.startsWith('**/')) return WILDCARDS['**/'] as string;
    if (token[0] === '*') return WILDCARDS[at === 0 && glob === '**' ? '**' : '*'] as string;
    if (token[0] === '{' && token.length > 1) return `(?:${token.slice(1, -1).split(',').map(expression).join('|')})`;
    return WILDCARDS[token] ?? `\\${token}`;
  });
}

/** A path or glob as people type it (`.\src\`, `./src/`, `/src`), in the form that git uses. */
export function cleanGlob(glob: string): string {
  const clean = glob
    .normalize()
    .replaceAll('\\', '/')
    .replace(/^(?:\.?\/)+|\/+$/g, '');
  return clean === '' || clean === '.' ? '**' : clean;
}

/**
 * Matches paths from the project's root against `*`, `**`, `?` and `{a,b}`. Brackets and parentheses are literal,
 * because Next.js names folders `(shop)` and `[id]`. Naming a folder covers all that is in it.
 */
export function globMatcher(
  globs: readonly string[],
  ignoreCase: boolean = process.platform === 'win32' || process.platform === 'darwin',
): (path: string) => boolean {
  if (globs.length === 0) return () => false;
  const choices = globs.map(cleanGlob).map((glob) => expression(glob) + (/[*?][^/]*$/.test(glob) ? '' : '(?:/.*)?'));
  const pattern = new RegExp(`^(?:${choices.join('|')})$`, ignoreCase ? 'is' : 's');
  return (path) => pattern.test(path.normalize());
}
