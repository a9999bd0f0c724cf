import type { Invocation } from '../../shell/invocations.ts';
import type { Word } from '../../shell/syntax.ts';

/** What a command does with the files that it names. A build or a test that merely loads a file is none of these. */
export interface FileUse {
  /** Files whose text it prints or sends away. */
  shown: Word[];
  /** Files that it writes or deletes. */
  changed: Word[];
  copied?: { from: Word[]; to: Word };
}

const names = (list: string): Set<string> => new Set(list.split(' '));

const PRINTERS = names(
  'cat tac head tail less more bat batcat nl od xxd hexdump strings base64 base32 cut sort uniq rev tr paste join ' +
    'column fold fmt pr expand iconv diff sdiff comm envsubst vi vim view nano type gc get-content format-hex import-csv',
);
/** Their first operand is a pattern or a program, not a file. */
const FILTERS = names('grep egrep fgrep rg ag ack findstr select-string sls sed awk gawk jq yq');
const COPIERS = names('cp mv ln rsync scp copy move copy-item move-item cpi mi rename-item ren');
const WRITERS = names('tee rm unlink shred truncate del erase remove-item ri');
const CMDLET_WRITERS = names('set-content add-content out-file clear-content sc ac');
const PATTERN_FLAG = /^(?:-e|-f|--regexp|--expression|--file|-[Pp]attern)$/;
const VALUE_FLAG = /^(?:-[ABCmgtT]|--(?:exclude|exclude-dir|include|glob|iglob|ignore|type|context|max-count))$/;

const isOperand = ({ text }: Word): boolean => text[0] !== '-';
const withText = (word: Word, text: string): Word => ({ ...word, text });

export function fileUse(invocation: Invocation): FileUse {
  const { shown = [], changed = [], copied } = operandUse(invocation);
  const targets = (operator: RegExp): Word[] =>
    invocation.redirects.filter((redirect) => operator.test(redirect.operator)).map(({ target }) => target);
  const echoesInput = ['', 'tee', 'read', 'echo'].includes(invocation.program) || isPrinter(invocation.program);
  return {
    shown: [...shown, ...(echoesInput ? targets(/^<$/) : [])],
    changed: [...changed, ...targets(/^>[>|]?$/)],
    copied,
  };
}

function isPrinter(program: string): boolean {
  return PRINTERS.has(program) || FILTERS.has(program);
}

function operandUse({ program, args, words }: Invocation): Partial<FileUse> {
  const operands = words.filter(isOperand);
  if (PRINTERS.has(program)) return { shown: operands };
  if (FILTERS.has(program)) return filterUse(program, words);
  if (WRITERS.has(program)) return { changed: operands };
  if (CMDLET_WRITERS.has(program)) {
    return { changed: [words[args.findIndex((arg) => /^-(?:literal|file)?path$/i.test(arg)) + 1] ?? []].flat() };
  }
  if (program === 'git') return { shown: shownByGit(words) };
  if (program === 'dd') return { shown: after(/^if=/, words) };
  if (program === 'curl') return { shown: after(/^(?:\w+=)?@/, words) };
  const to = operands.at(-1);
  if (!COPIERS.has(program) || !to) return {};
  const from = words.filter(
    (word, at) => isOperand(word) && word !== to && !/^-(?:i|-?exclude)$/i.test(args[at - 1] ?? ''),
  );
  const keepsExisting = args.some((arg) => /^-[a-z]*n[a-z]*$|^--no-clobber$|^--update=none$/.test(arg));
  return { changed: keepsExisting ? [] : [to], copied: { from, to } };
}

/** The rest of each word that starts with `prefix`. */
function after(prefix: RegExp, words: Word[]): Word[] {
  return words.filter(({ text }) => prefix.test(text)).map((word) => withText(word, word.text.replace(prefix, '')));
}

function filterUse(program: string, words: Word[]): Partial<FileUse> {
  const hasFlag = (pattern: RegExp): boolean => words.some(({ text }) => pattern.test(text));
  // In `jq .data.key a.json` the filter looks like a key file.
  if (program === 'jq' || program === 'yq') {
    const operands = words.filter(isOperand);
    const filter = operands.length > 1 ? /^\.(?![./]|env\b)|[ |(]/ : /^\.(?![./])|[ |(]/;
    return { shown: operands.slice(-1).filter(({ text }) => !filter.test(text)) };
  }
  const isSearch = /grep|^(?:rg|ag|ack)$/.test(program);
  // These print only names, a count or nothing.
  if (isSearch && hasFlag(/^-[a-z]*[qcl]|^--(?:quiet|count|files)/)) return {};
  const operands = words.filter((word, at) => {
    const flag = words[at - 1]?.text ?? '';
    return isOperand(word) && !PATTERN_FLAG.test(flag) && !VALUE_FLAG.test(flag);
  });
  const files = operands.slice(hasFlag(PATTERN_FLAG) || hasFlag(/^-[Pp]ath$/) ? 0 : 1);
  if (program === 'sed' && hasFlag(/^-[a-zA-Z]*i|^--in-place/)) return { changed: files };
  // A search of a whole folder is ordinary work, and masking covers what it finds.
  const searches = isSearch || /^(?:select-string|sls|findstr)$/.test(program);
  return { shown: files.filter(({ text }) => !(searches && /(?:^|[\\/])\*+(?:\.[\w*]+)?$/.test(text))) };
}

function shownByGit(words: Word[]): Word[] {
  const args = words.map(({ text }) => text);
  const at = args.findIndex((arg, index) => arg[0] !== '-' && !/^-[cC]$/.test(args[index - 1] ?? ''));
  const command = args[at] ?? '';
  const rest = words.slice(at + 1);
  if (command === 'grep') return filterUse('grep', rest).shown ?? [];
  const showsPatch = command === 'log' && args.some((arg) => /^(?:-p|-u|--patch)$/.test(arg));
  const showsText = showsPatch || ['show', 'diff', 'cat-file', 'blame'].includes(command);
  if (!showsText || args.some((arg) => /^--(?:(?:num|short)?stat|name-only|name-status|quiet)\b/.test(arg))) return [];
  // `HEAD:.env` names a file, and `:!.env` leaves one out.
  return rest
    .filter(
      (word, index) => isOperand(word) && !/^:[!^(]/.test(word.text) && !/^-[SG]$/.test(rest[index - 1]?.text ?? ''),
    )
    .map((word) => withText(word, word.text.replace(/^[^:]*:(?:\d:)?/, '')));
}
