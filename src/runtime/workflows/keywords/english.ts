import * as phrases from './english-phrases.ts';
import { type Intent, isEveryday, type Mention } from './mention.ts';

/** A mention, cut up. All but `word` is in lower case. */
interface Parts {
  word: string;
  /** The sentence's earlier clauses. */
  earlier: string;
  /** The keyword's clause, up to the keyword. */
  clause: string;
  /** What follows the keyword and any "mode" or "loop". */
  rest: string;
  saysMode: boolean;
  isQuestion: boolean;
}

const wordCount = (text: string): number => text.split(' ').filter(Boolean).length;
const isCapitalised = (word: string): boolean => /^[A-Z][a-z]/.test(word);

function partsOf({ word, before, after }: Mention): Parts {
  const clauses = before.toLowerCase().split(/[,;:(–—] ?| - | (?:but|so) /);
  const rest = after.toLowerCase().replace(phrases.MODE_NOUN, '');
  return {
    word,
    clause: clauses.pop() ?? '',
    earlier: clauses.join(' '),
    rest,
    saysMode: rest.length < after.length,
    isQuestion: rest.endsWith('?') && !phrases.POLITE_REQUEST.test(before.toLowerCase()),
  };
}

function isProperName({ word, before, after }: Mention): boolean {
  if (!isEveryday(word) || !isCapitalised(word)) return false;
  if (/^ (?:and )?[A-Z](?:[a-z]+|\.)/.test(after)) return true;
  if (word !== 'Ralph') return false;
  // `with Ralph`, `Ann, Ralph and Bo`, `Ralph, can you look?`, a line of a chat, or a signature.
  const followsPersonWord = /(?:\b(?:with|hey|let|have|want|need)|\w,) $/i.test(before);
  return followsPersonWord || /^,.*\?$|^ \((?:our|my|from|the)\b|^: (?:I|[Ww]e)\b/.test(after) || before + after === '';
}

/** `ralph fix the tests`, `fix the tests, ralph`. */
function leadsClause({ word, earlier, rest, isQuestion }: Parts): boolean {
  if (phrases.ABOUT_ITSELF.test(rest)) return false;
  // With no request after it, it belongs to the clause before: `explain these: ulw`, `thanks, ralph`.
  if (earlier && wordCount(rest) < 3 && !phrases.LEADS.test(`${earlier} `)) {
    if (phrases.TOPIC.test(earlier) || phrases.GREETING.test(earlier)) return false;
    if (isEveryday(word) && phrases.NO_ORDER.test(earlier)) return false;
  }
  if (isQuestion) return phrases.OWN_QUESTION.test(rest);
  return !phrases.SUBJECT_OF.test(rest) && !phrases.PART_OF_SUBJECT.test(rest);
}

/** `use ralph to fix the tests`, but not `run the autopilot simulator` or `we test and use ralph daily`. */
function isObjectOfOrder({ clause, rest, saysMode }: Parts): boolean {
  const namesThing = /\b(?:the|an?) $/.test(clause) && !saysMode && !phrases.CLOSES.test(rest);
  const isHabit = /^(?:i|we|they) (?!want|need|should|would)/.test(clause);
  return !namesThing && !isHabit && !phrases.SUBJECT_OF.test(rest.replace(/^ here\b/, ''));
}

/** `fix the tests with ralph`, `in ralph mode`, `on autopilot`. */
function isMeans({ word, clause, rest, saysMode }: Parts, preposition: string): boolean {
  const isPlace =
    !saysMode &&
    !/^(?:do|run) /.test(clause) &&
    (preposition === 'in' || (preposition === 'on' && word.toLowerCase() !== 'autopilot'));
  return !isPlace && !phrases.NO_ORDER.test(clause) && phrases.CLOSES.test(rest);
}

/** `update the snapshots ulw`. */
function isTag({ word, clause, rest }: Parts): boolean {
  if (!phrases.TAG_CLOSES.test(rest) || phrases.TAKES_OBJECT.test(clause)) return false;
  // A cancel that is missed costs more than one too many.
  if (/omc$/i.test(word)) return true;
  if (wordCount(clause) < 2) return false;
  // A coined word after a whole statement has no part in it: `these forty files are still untyped ulw`.
  if (!isEveryday(word)) return !phrases.NO_ORDER.test(clause) || wordCount(clause) > 4;
  // `move the cluster to gke autopilot`.
  const endsName = word.toLowerCase() === 'autopilot' && /\b(?:to|for|of|on|about) \w+ $/.test(clause);
  return !phrases.NO_ORDER.test(clause) && !isCapitalised(word) && !endsName;
}

function asksForMode(parts: Parts): boolean {
  const { word, clause, isQuestion } = parts;
  if (clause === '' || phrases.LEADS.test(clause)) return leadsClause(parts);
  // Only the part since the last "and" can deny the keyword: `don't touch the API and use ralph`.
  if (isQuestion || phrases.NEGATION.test(clause.split(' and ').at(-1) ?? '') || phrases.TOPIC.test(clause))
    return false;
  if (phrases.ORDERED.test(clause) || (word === 'ccg' && clause.endsWith('ask '))) return isObjectOfOrder(parts);
  if (/\b(?:and|then) $/.test(clause) && phrases.OBJECT_FOLLOWS.test(parts.rest)) return !phrases.NO_ORDER.test(clause);
  const preposition = phrases.MEANS.exec(clause)?.[1];
  return preposition ? isMeans(parts, preposition) : isTag(parts);
}

/** A keyword counts in four places: leading a request, ordered by a verb, as its means, or as a tag at its end. */
export function englishIntent(mention: Mention): Intent {
  const parts = partsOf(mention);
  const { clause, rest, saysMode, isQuestion } = parts;
  if (!saysMode && isProperName(mention)) return undefined;
  if (clause && phrases.STOP_ORDER.test(clause)) return !isQuestion && phrases.CLOSES.test(rest) ? 'stop' : undefined;
  return asksForMode(parts) ? 'start' : undefined;
}
