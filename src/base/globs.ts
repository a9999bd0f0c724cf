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

/** A run of plain characters that every path matching the glob holds. */
export function literalPiece(glob: string): string {
  return glob.split(/\{.*\}|[^\w.-]/).reduce((longest, piece) => (piece.length >= longest.length ? piece : longest));
}

/**
 * Matches paths from the project's root against `*`, `**`, `?` and `{a,b}`. Brackets and parentheses are literal,
 * because Next.js names folders `(shop)` and `[id]`. Naming a folder covers all that is in it.
 */
export function globMatcher(
  globs: readonly string[],
  ignoreCase: boolean = process.platform === 'win32' || process.platform === 'darwin',
): (path: string) => boolean {
  const fold = (text: string): string => (ignoreCase ? text.toLowerCase() : text);
  // Compiling the expressions would be the dearest part of a hook, and most paths lack each glob's literal piece.
  const tests = globs
    .map(cleanGlob)
    .map(fold)
    .map((glob) => {
      const piece = literalPiece(glob);
      let pattern: RegExp | undefined;
      return (path: string): boolean => {
        if (!path.includes(piece)) return false;
        pattern ??= new RegExp(`^${expression(glob)}${/[*?][^/]*$/.test(glob) ? '' : '(?:/.*)?'}$`, 's');
        return pattern.test(path);
      };
    });
  return (path) => {
    const folded = fold(path.normalize());
    return tests.some((test) => test(folded));
  };
}
