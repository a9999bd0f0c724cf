import { type Intent, isEveryday, type Mention } from './mention.ts';

const anyOf = (words: string): string => `(?:${words.trim().split(/\s+/).join('|').replaceAll('_', ' ')})`;
const pattern = (source: string): RegExp => new RegExp(source, 'i');

const PRONOUN = anyOf('i we you they he she it');
const DETERMINER = anyOf('the a an this that these those my our your all every each it them everything');
const FILLER =
  anyOf(`hey please pls plz ok okay alright yes yeah yep sure great good cool now then and also so just first next
  finally actually go_ahead_and let's lets let_us time_to you_can you_should we_should we_need_to feel_free_to
  i_(?:want|need)_(?:you_)?to i(?:'d|_would)_like_(?:you_)?to (?:can|could|would|will)_(?:you|u) why_don't_you
  (?:don't|do_not)_forget_to remember_to make_sure_to`);
const START_VERB =
  anyOf(`use run start launch enable activate engage enter invoke apply trigger try do go resume restart
  begin turn_on switch_on switch_(?:in)?to go_(?:into|with|for) kick_off fire_up spin_up time_for i_(?:want|need)`);
const AUXILIARY =
  anyOf(`is isn't are aren't was wasn't were has hasn't have had does doesn't did didn't will won't would
  wouldn't can can't cannot could couldn't should shouldn't may might must`);

/** Nothing but courtesies before the keyword: `ok, now please ralph …`. */
const LEADS = pattern(`^(?:${FILLER} )*$`);
/** An order to use it: `please turn on the ralph loop`. */
const ORDERED = pattern(`(?:^|\\b(?:and|then) )(?:${FILLER} )*${START_VERB} (?:(?:the|a|an|full) )?$`);
/** The means of the request: `fix it with ralph`. */
const MEANS = pattern(`\\b(with|using|via|in|on|under|through) (?:(?:the|a|an|full) )?$`);
const STOP_ORDER = pattern(
  `^(?:${FILLER} )*${anyOf('stop cancel abort end exit quit kill disable turn_off')} (?:the |this )?$`,
);

const NEGATION = pattern(
  `(?<!\\b(?:that|which|why) \\w{0,6})(?:n't\\b|\\b${anyOf('dont not never no avoid skip instead_of rather_than')}\\b)` +
    `(?! ${anyOf('stop give_up quit forget hesitate')}\\b)|\\b(?:without|stop) using $`,
);
/** A statement, a question or a chat rather than an order: `I ran it with`, `what happens in`, `pair with`. */
const NO_ORDER = pattern(
  `^(?:${FILLER} )*(?:${PRONOUN}(?! (?:want|need|would)\\b|'d )|${DETERMINER}|${AUXILIARY}(?! you)|do ${PRONOUN}|there|when|whenever|if|` +
    `yesterday|last|\\w+[^e]ed|how|whats?|why|who|where|which)\\b`,
);
/** Verbs and nouns that make the keyword their topic, or a person. */
const TOPIC = pattern(
  `\\b${anyOf(`explain describe how_to tell_me what_happens (?:rename|replace|compare|swap)(?!_.{25}) (?:word|keyword|string|term)s?
    grep (?:talk|speak|meet|pair|chat|discuss|agree|coordinate|sync_up|collaborate)(?:ing)? (?:meeting|call|check|work)(?=_with_$)
    share (?:problem|issue|bug|wrong|error|typo|familiar|help)s?(?=_(?:with|in)_(?:the_)?$)
    (?:start|begin|end)(?:s|ing)(?=_with_$)`)}\\b`,
);
/** A last word that needs the keyword as its object, so the keyword is no tag at the end of a request. */
const TAKES_OBJECT = pattern(
  `\\b${anyOf(`the a an my our your his her their of for to from by about at as between against into over upon per behind beyond except besides regarding after before during inside
    like than vs versus or nor without is was are be
    named called says? said means? ask tell ping cc email message call invite thanks? thank_you hi hello hey dear bye mention
    add remove delete drop disable stop cancel install uninstall import export document implement support fix debug test update
    improve review find use uses used using runs? ran love hate try tried enabled? starts? started
    cd ls cat checkout switch su user branch folder mr mrs dr uncle wreck-it`)}\\.? $`,
);

const MODE_NOUN = /^[ -](?:mode|loop|style|workflow|skill)\b/i;
/** What follows when the keyword is the sentence's subject, or names a thing: `ralph keeps …`, `autopilot docs`. */
const SUBJECT_OF = pattern(
  `^ (?:(?:just|already|also|still|really|always|never|often|only) )?(?:${AUXILIARY}|(?!this|its|\\w*(?:ss|us)\\b|pls|yes|as|always)\\w+s|(?!\\w*eed\\b|embed|shed)\\w+ed|` +
    `${anyOf(`said told wrote made broke left went took got gave sent found thought ran kept built did came knew saw lost forgot
      from of or vs versus who and_(?:i|me|my) here himself off keyword hook feature module state config configuration
      setting option flag file folder branch cluster system function class variable code button page software
      documentation integration support usage behaviou?r itself`)})(?![\\w'])`,
);
/** `autopilot disengagement is logged twice`. */
const PART_OF_SUBJECT = pattern(`^ (?!(?:${DETERMINER}|${PRONOUN}|there|how) |wh)\\w+ ${AUXILIARY}\\b`);
/** What may follow `with ralph`: the clause ends, or goes on about the work. */
const CLOSES = pattern(
  `^(?:\\s*(?:$|[.!?,;:)\uFFFC–—]|- )| ${anyOf('please pls now and then to until till so on for this it enabled while thanks')}\\b)`,
);
const TAG_CLOSES = /^(?:\s*(?:$|[.!?)])|,? (?:please|pls|thanks|(?:and )?then|and|until)\b)/i;
const POLITE_REQUEST = /\b(?:can|could|would|will|why don't) (?:you|u|we)\b/i;
/** A question that the mode is to answer: `ccg which queue suits us?`, but not `ralph, what does it do?`. */
const OWN_QUESTION = pattern(
  `^[:,]? (?:(?:wh\\w+|how|compare|review)\\b|${AUXILIARY} (?:${PRONOUN}|${DETERMINER}|there)\\b)`,
);
const ABOUT_ITSELF =
  /^\W*(?:what(?:'s| is| does)|how does|is|does) (?:it|that|this)(?: (?:\w+ )?(?:do|mean|work|for|safe|on|mode|keyword|exactly))?\W*$/i;

function isProperName({ word, before, after }: Mention): boolean {
  if (!isEveryday(word)) return false;
  const capitalised = /^[A-Z][a-z]/.test(word);
  const fullName = capitalised && /^ (?:and )?[A-Z](?:[a-z]+|\.)/.test(after) && !MODE_NOUN.test(after);
  // `with Ralph`, `Hey Ralph`, or a signature.
  const person = word === 'Ralph' && !MODE_NOUN.test(after) && (/\b(?:with|hey) $/i.test(before) || !(before + after));
  return fullName || person;
}

function leadsRequest({ word, before }: Mention, rest: string): boolean {
  if (ABOUT_ITSELF.test(rest)) return false;
  if (rest.endsWith('?') && !POLITE_REQUEST.test(before)) {
    const addressesPerson = word === 'Ralph' && rest.startsWith(',');
    return !addressesPerson && (OWN_QUESTION.test(rest) || /^:|^,? (?:can|could) you\b/.test(rest));
  }
  // After a comma it may be an item of a list: `invite Ann, Ralph and Bo`.
  if (/\w, $/.test(before) && word === 'Ralph') return false;
  return !SUBJECT_OF.test(rest) && !PART_OF_SUBJECT.test(rest) && !/^, (?:our|my|who|the new|thanks)\b/i.test(rest);
}

function tagsRequest({ word }: Mention, clause: string, rest: string): boolean {
  if (!TAG_CLOSES.test(rest) || TAKES_OBJECT.test(clause)) return false;
  // A cancel that is missed costs more than one too many.
  if (/omc$/i.test(word)) return true;
  if (!/[\w\uFFFC] \S+ $/.test(clause)) return false;
  // A coined word after a whole statement has no part in it: `these forty files are still untyped ulw`.
  if (!isEveryday(word)) return !NO_ORDER.test(clause) || clause.split(' ').length > 5;
  if (NO_ORDER.test(clause)) return false;
  // `thank our colleague Ralph`, `move the cluster to gke autopilot`.
  return !/^[A-Z][a-z]/.test(word) && !(/^autopilot$/i.test(word) && /\b(?:to|for|of|on|about) \w+ $/i.test(clause));
}

/** A keyword counts in four places: leading a request, ordered by a verb, as its means, or as a tag at its end. */
export function englishIntent(mention: Mention): Intent {
  const { word, before, after } = mention;
  if (isProperName(mention)) return undefined;
  const clauses = before.split(/[,;:(–—]\s*| - | (?:but|so) /i);
  const clause = clauses.at(-1) ?? '';
  const rest = after.replace(MODE_NOUN, '');
  const isQuestion = rest.endsWith('?') && !POLITE_REQUEST.test(before);

  if (STOP_ORDER.test(clause)) return !isQuestion && CLOSES.test(rest) ? 'stop' : undefined;
  if (LEADS.test(clause)) {
    const earlier = clauses.slice(0, -1).join(' ');
    const isListed = earlier !== '' && !/\w \w+ \w|^\w+$/.test(rest.trim()) && !LEADS.test(`${earlier} `);
    const isTopic =
      isListed &&
      (TOPIC.test(earlier) ||
        (isEveryday(word) && NO_ORDER.test(earlier)) ||
        /\b(?:thanks?|hi|hello)\b/i.test(earlier));
    return !isTopic && leadsRequest(mention, rest) ? 'start' : undefined;
  }
  if (isQuestion) return undefined;
  // Only the part since the last `and` can deny the keyword: `don't touch the API and use ralph`.
  if (NEGATION.test(clause.split(/ and /i).at(-1) ?? '') || TOPIC.test(clause)) return undefined;
  if (ORDERED.test(clause) || (word === 'ccg' && /\bask $/i.test(clause))) {
    const namesThing = /\b(?:the|an?) $/i.test(clause) && rest === after && !CLOSES.test(rest);
    const isHabit = /^(?:i|we|they) (?!want|need|should|would)/i.test(clause);
    return namesThing || isHabit || SUBJECT_OF.test(rest.replace(/^ here\b/, '')) ? undefined : 'start';
  }
  const means = MEANS.exec(clause)?.[1]?.toLowerCase();
  if (!means) return tagsRequest(mention, clause, rest) ? 'start' : undefined;
  if (NO_ORDER.test(clause)) return undefined;
  const isPlace = (means === 'in' && rest === after) || (means === 'on' && !/^autopilot$/i.test(word));
  return !isPlace && CLOSES.test(rest) ? 'start' : undefined;
}
