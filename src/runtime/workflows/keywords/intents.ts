import { cjkIntent, grammarOf } from './cjk.ts';
import { englishIntent } from './english.ts';
import type { Intent, Mention } from './mention.ts';
import { prose } from './prose.ts';

/** How much of a sentence is read on each side of a keyword. */
const REACH = 300;
const SENTENCE_END = /(?<!\b(?:Mrs?|Dr|vs|e\.g|i\.e))[.!?]+(?=\s|$)|[。\n]|[!?](?=[^ -~])/g;

/** Keywords side by side, as in `ralph + ulw`, play one part in their sentence. */
function runsOf(keywords: string[]): { word: RegExp; run: RegExp } {
  const escaped = keywords.toSorted((a, b) => b.length - a.length).map((k) => k.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&'));
  // Letters, digits and joining marks on either side make it part of an identifier, a path, a flag or an address.
  const word = `(?<![\\w\\u00C0-\\u024F/\\\\.@#$=~%<[{-]|::)(?:${escaped.join('|')})(?![\\w\\u00C0-\\u024F/\\\\@([>]|'s|[.:]+\\w|-(?!style\\b)\\w| ?=)`;
  return {
    word: new RegExp(word, 'gi'),
    run: new RegExp(`${word}(?:(?: ?[,+&、] ?| and | with | |[와과と和] ?)${word}){0,8}`, 'gi'),
  };
}

function mentionAt(text: string, start: number, word: string): Mention {
  const end = start + word.length;
  const before =
    text
      .slice(Math.max(0, start - REACH), start)
      .split(SENTENCE_END)
      .at(-1) ?? '';
  const ahead = text.slice(end, end + REACH);
  const [close] = ahead.matchAll(SENTENCE_END);
  const after = close ? ahead.slice(0, close.index + close[0].length) : ahead;
  const tidy = (part: string): string => part.replace(/\s+/g, ' ');
  return {
    word,
    before: tidy(before).replace(/^(?:\uFE0F|[ *+•#\uD800-\uDFFF\u2600-\u27BF-]|\d+\) )+/, ''),
    after: tidy(after).trimEnd(),
  };
}

function intentOf(mention: Mention): Intent {
  const { before, word, after } = mention;
  // The words next to the keyword choose the language; an English order may hold a Korean string further on.
  const isEnglish = !grammarOf(before.slice(-12) + word + after.slice(0, 12));
  const grammar = isEnglish ? undefined : grammarOf(before + word + after);
  return grammar ? cjkIntent(mention, grammar) : englishIntent(mention);
}

/** The skills that a prompt asks to start and to stop. `table` maps lower-case keywords to skills. */
export function keywordIntents(prompt: string, table: Map<string, string>): Record<'start' | 'stop', string[]> {
  const text = prose(prompt);
  const { word, run } = runsOf([...table.keys()]);
  const found = { start: new Set<string>(), stop: new Set<string>() };
  for (const match of text.matchAll(run)) {
    const intent = intentOf(mentionAt(text, match.index, match[0]));
    if (!intent) continue;
    for (const keyword of match[0].match(word) ?? []) found[intent].add(table.get(keyword.toLowerCase()) as string);
  }
  return { start: [...found.start], stop: [...found.stop] };
}
