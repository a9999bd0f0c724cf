const COMMENT_OR_STRING = /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|'[^'\n]*'|"[^"\n]*"/g;
/** What stands between `import` and `from` or, in TypeScript's older form, `=`. */
const CLAUSE = /\bimport\b([\p{ID_Continue}$\s{},*]{1,10000}?)(?:\bfrom\s*''|=)/gu;
const NAME = /[\p{ID_Continue}$]+/gu;

function importedNames(source: string): Set<string> {
  const code = source.replace(COMMENT_OR_STRING, (found) => (found[0] === '/' ? ' ' : "''"));
  const names = new Set([...code.matchAll(CLAUSE)].flatMap(([, clause]) => clause?.match(NAME) ?? []));
  for (const keyword of ['import', 'type', 'as', 'default']) names.delete(keyword);
  return names;
}

/** Whether JavaScript or TypeScript stopped importing a name. Sorting, merging and rewording imports lose none. */
export function losesImport(before: string, after: string): boolean {
  if (before === after) return false;
  const kept = importedNames(after);
  return [...importedNames(before)].some((name) => !kept.has(name));
}
