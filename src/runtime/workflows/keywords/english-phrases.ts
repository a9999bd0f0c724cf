// All patterns are for lower-case text: ignoring case makes them several times slower to compile.

/** Alternatives between spaces, with `_` for a space inside one. */
function anyOf(...lines: string[]): string {
  return `(?:${lines.join(' ').replaceAll(' ', '|').replaceAll('_', ' ')})`;
}

const PRONOUN = anyOf('i we you they he she it');
const DETERMINER = anyOf('the a an this that these those my our your all every each it them everything');
const ARTICLE = '(?:(?:the|an?|full) )?';
const AUXILIARY = anyOf(
  "(?:is|are|was|were|has|does|did|would|could|should)(?:n't)? have had will won't can can't cannot may might must",
);
const FILLERS = `(?:${anyOf(
  'hey wait please pls plz ok okay alright yes yeah yep sure great good cool now then and also so just first next finally',
  "actually go_ahead_and let'?s let_us time_to you_can you_should we_should we_need_to feel_free_to make_sure_to",
  "i(?:_want|_need|'d_like|_would_like)_(?:you_)?to (?:can|could|would|will|why_don't)_(?:you|u|we)",
  "(?:don't|do_not)_forget_to remember_to full @\\S+ \uFFFC",
)} )*`;
const START_VERB = anyOf(
  'use run start launch enable activate engage enter invoke apply trigger try do go resume restart begin turn_on',
  'switch_on switch_(?:in)?to go_(?:into|with|for) kick_off fire_up spin_up time_for i_(?:want|need) let have',
);
const THING = anyOf(
  'keyword hook feature module state config configuration setting option flag file folder directory branch cluster',
  'system function class variable column field code button toggle page software documentation integration support',
  'usage behaviou?r',
);
const STOP_VERB = anyOf('stop cancel abort end exit quit kill disable turn_off');

// Before the keyword.

/** Nothing but courtesies and attachments: `ok, now please ralph …`. */
export const LEADS = new RegExp(`^${FILLERS}$`);
/** An order to use it: `please turn on the ralph loop`. */
export const ORDERED = new RegExp(`(?:^|\\b(?:and|then) )${FILLERS}${START_VERB} ${ARTICLE}$`);
/** The means of the request: `fix it with ralph`. */
export const MEANS = new RegExp(`\\b(with|using|via|in|on|under|through) ${ARTICLE}$`);
export const STOP_ORDER = new RegExp(`^${FILLERS}(?:${STOP_VERB} )+(?:the |this )?$`);
export const POLITE_REQUEST = /\b(?:can|could|would|will|why don't) (?:you|u|we)\b/;
/** Leaves out `tests that don't pass` and `don't stop`. */
export const NEGATION = new RegExp(
  `(?<!\\b(?:that|which|why) \\w{0,6})(?:n't|\\b${anyOf('dont not never no avoid skip instead_of rather_than')})\\b` +
    `(?! ${anyOf('stop give_up quit forget hesitate')}\\b)|\\b(?:without|stop) using $`,
);
/** A clause that states or asks: `I ran it with`, `what happens in`. */
export const NO_ORDER = new RegExp(
  `^${FILLERS}${anyOf(
    `${PRONOUN}(?!_(?:want|need|would)\\b|'d_) ${DETERMINER} ${AUXILIARY}(?!_you) do_${PRONOUN} \\w+[^e]ed`,
    'there when whenever if yesterday last how whats? why who where which',
  )}\\b`,
);
/** Words that make the keyword their topic, or a person. */
export const TOPIC = new RegExp(
  `\\b${anyOf(
    'explain describe how_to tell_me what_happens grep share (?:word|keyword|string|term)s?',
    '(?:rename|replace|compare|swap)(?!_.{25}) (?:meeting|call|check|work|(?:start|begin|end)(?:s|ing))(?=_with_$)',
    '(?:talk|speak|meet|pair|chat|discuss|agree|coordinate|sync_up|collaborate)(?:ing)?',
    '(?:wrong|familiar|help|an?_(?:problem|issue|bug))(?=_with_$) (?:problem|issue|bug|error|typo)s?(?=_in_the_$)',
  )}\\b`,
);
export const GREETING = /\b(?:thanks?|hi|hello)\b/;
/** A last word that needs the keyword as its object, so that the keyword is no tag at the end of a request. */
export const TAKES_OBJECT = new RegExp(
  `\\b${anyOf(
    'the an? my our your his her their of for to from by about at as between against into over upon per behind beyond',
    'except besides regarding after before during inside like than vs versus and or nor without is was are be named called',
    'says? said means? ask tell ping cc email message call invite thanks? thank_you hi hello hey dear bye mention add',
    'remove delete drop disable stop cancel (?:un)?install import export document implement support fix debug test',
    'update improve review find use[sd]? using runs? ran love hate try tried enabled? starts? started',
    'cd ls cat checkout switch su user branch folder mrs? dr uncle wreck-it',
  )}\\.? $`,
);

// After the keyword.

export const MODE_NOUN = /^[ -](?:mode|loop|style|workflow|skill)\b/;
/** The keyword is the sentence's subject, or names a thing: `ralph keeps …`, `autopilot module`. */
export const SUBJECT_OF = new RegExp(
  `^ (?:${anyOf('just already also still really always never often only')} )?${anyOf(
    `${AUXILIARY} (?!this|its|\\w*(?:ss|us)\\b|pls|yes|as|always)\\w+s(?!-|_(?:for|vs|versus|or)\\b) (?!\\w*eed\\b|embed|shed)\\w+ed`,
    'stands said told wrote made broke left went took got gave sent found thought ran kept built came knew saw lost know not',
    'from of or vs versus who and_(?:i|me|my) here himself itself off',
    // Before a determiner these are verbs: `ralph code the parser`.
    `${THING}(?!_${DETERMINER}\\b)`,
  )}(?![\\w'])`,
);
/** `autopilot disengagement is logged twice`, `Ralph, our designer, …`. */
export const PART_OF_SUBJECT = new RegExp(
  `^ (?!(?:${DETERMINER}|${PRONOUN}|there|how) |wh)\\w+ ${AUXILIARY}\\b|^, (?:our|my|who|the new|thanks)\\b`,
);
/** With `and` before it, the keyword is a verb: `find the leak and ralph it`. */
export const OBJECT_FOLLOWS = new RegExp(`^ ${DETERMINER}\\b`);
/** What may follow `with ralph`: the clause ends, or goes on about the work. */
export const CLOSES = new RegExp(
  `^ ?(?:$|[.!?,;:)\uFFFC–—]|- )|^ ${anyOf('please pls now and then to until till so on for this it enabled while')}\\b`,
);
export const TAG_CLOSES = /^ ?(?:$|[.!?)])|^,? (?:please|pls|thanks|then|and|until)\b/;
/** A question put to the mode: `ccg which queue suits us?`. */
export const OWN_QUESTION = new RegExp(
  `^:|^,? (?:wh\\w+|how|compare|review|${AUXILIARY} (?:${PRONOUN}|${DETERMINER}|there|\\w+ or \\w+ (?:better|best|faster|safer)))\\b`,
);
/** `ralph, what does it do?` */
export const ABOUT_ITSELF =
  /^\W*(?:what(?:'s| is| does)|how does|is|does) (?:it|that|this)(?: (?:\w+ )?(?:do|mean|work|for|safe|on|mode|keyword|exactly))?\W*$/;
