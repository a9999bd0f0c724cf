import { plainText } from '../base/text-file.ts';

function markdownContent(text: string): string {
  return text
    .replace(/^(?:[ \t]*>)+/gm, '')
    .replace(/^[ \t]*(?:[-*+]|\d+[.)])[ \t]+/gm, '- ')
    .replace(/\\(?=[^\w\s]|_)/g, '')
    .replace(/-{2,}/g, '-')
    .replaceAll('_', '*')
    .replaceAll("'", '"')
    .replace(/\s+/g, ' ')
    .replace(/ ?([|,:[\]{}]) ?/g, '$1')
    .replace(/,(?=[\]}])/g, '')
    .trim();
}

/** What is left of a text once all that Prettier and Biome rewrite in this kind of file is taken out. */
function content(path: string, text: string): string {
  if (/\.mdc?$/i.test(path)) return markdownContent(text);
  if (/\.jsonc?$/i.test(path)) return text.replace(/("(?:[^"\\\n]+|\\.)*"?)|\s+/g, '$1');
  if (/\.[cm]?[jt]s$/i.test(path)) return text.replace(/[\s'"(),;\\]+/g, '').toLowerCase();
  return text.replace(/[ \t\r]*(?:\n[ \t\r]*)+/g, '\n').trim();
}

/** Whether two versions of a file differ in formatting at most. */
export function sameContent(path: string, a: string, b: string): boolean {
  return a === b || content(path, plainText(a)) === content(path, plainText(b));
}

/** A digest that formatting does not change. */
export function contentHash(path: string, text: string): string {
  return exactHash(content(path, plainText(text)));
}

export function exactHash(data: string | Uint8Array): string {
  return process.getBuiltinModule('node:crypto').createHash('sha256').update(data).digest('hex').slice(0, 32);
}
