import { plainText } from '../../base/text-file.ts';

export interface Section {
  /** The whole line; empty for the text above the first heading. */
  heading: string;
  body: string;
}

/** A note or spec split at its headings, without the comments that guide its writer. */
export function sections(markdown: string): Section[] {
  const text = plainText(markdown).replace(/^[ \t]*<!--[\s\S]*?(?:-->|$(?![\s\S]))/gm, '');
  const [opening = '', ...rest] = text.split(/^(#{1,6}[ \t].*)$/m);
  const found = [{ heading: '', body: opening.trim() }];
  for (let at = 0; at < rest.length; at += 2) {
    found.push({ heading: (rest[at] as string).trim(), body: (rest[at + 1] as string).trim() });
  }
  return found;
}
