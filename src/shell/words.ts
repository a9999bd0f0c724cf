import { type Scanner, take, type Word } from './syntax.ts';

const C_ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '\r' };

/** Reads one word, and the commands in its substitutions. Where none starts, its `end` equals its `start`. */
export function readWord(scanner: Scanner, closer: string): Word {
  const word: Word = { text: '', dynamic: false, glob: false, start: scanner.at, end: scanner.at };
  const readPart = scanner.syntax === 'posix' ? readPosixPart : readPowerShellPart;
  while (scanner.at < scanner.line.length && scanner.line[scanner.at] !== closer && readPart(scanner, word));
  word.end = scanner.at;
  return word;
}

/** Reads text in which only expansions and escapes count, up to `quote` or the end. */
export function readQuoted(scanner: Scanner, word: Word, quote: string): void {
  const { line } = scanner;
  const isPosix = scanner.syntax === 'posix';
  while (scanner.at < line.length) {
    if (!isPosix && quote === '"' && take(scanner, /""/y)) word.text += '"';
    else if (quote && line.startsWith(quote, scanner.at)) {
      scanner.at += quote.length;
      return;
    } else if (!readExpansion(scanner, word)) {
      const escaped = take(scanner, isPosix ? /\\[$`"\\\n]/y : /`./sy);
      word.text += escaped ? escaped.slice(1).replace('\n', '') : take(scanner, /.[^"$`\\\n]*/sy);
    }
  }
}

function readExpansion(scanner: Scanner, word: Word): boolean {
  const start = scanner.at;
  const isPosix = scanner.syntax === 'posix';
  const first = scanner.line[start];
  if (isPosix && first === '`') {
    if (scanner.line[(scanner.subshell.at(-1) ?? 0) - 1] === '`') return false;
    scanner.at++;
    scanner.readNested('`');
  } else if (first !== '$') return false;
  else if (!(isPosix && take(scanner, /\$\(\([^()$`]*\)\)/y))) {
    if (take(scanner, /\$\(/y)) scanner.readNested(')');
    // In `${x:-$(y)}` only the opening is taken here, so that the substitution inside is read too.
    else if (!take(scanner, /\$(?:\{[^}$`\n]*\}?|(?:env:)?\w+|[@*#?$!-])/iy)) return false;
  }
  word.text += scanner.line.slice(start, scanner.at);
  word.dynamic = true;
  return true;
}

function readPosixPart(scanner: Scanner, word: Word): boolean {
  const start = scanner.at;
  if (take(scanner, /'/y)) {
    word.text += take(scanner, /[^']*/y);
    take(scanner, /'/y);
  } else if (take(scanner, /\$'/y)) {
    for (let part = ''; scanner.at < scanner.line.length && !take(scanner, /'/y); word.text += part) {
      part = take(scanner, /\\x[\da-f]{1,2}|\\.?|[^\\']+/isy) as string;
      if (/^\\x./.test(part)) part = String.fromCharCode(Number.parseInt(part.slice(2), 16));
      else if (part[0] === '\\') part = C_ESCAPES[part.slice(1)] ?? part.slice(1);
    }
  } else if (take(scanner, /\$?"/y)) readQuoted(scanner, word, '"');
  else if (take(scanner, /\\/y)) word.text += take(scanner, /\n/y) ? '' : (take(scanner, /./sy) ?? '\\');
  else if (take(scanner, /[<>]\(/y)) {
    scanner.readNested(')');
    word.text += scanner.line.slice(start, scanner.at);
    word.dynamic = true;
  } else if (start > word.start && scanner.line[start - 1] === '=' && take(scanner, /\([^()$`]*\)/y))
    word.text += scanner.line.slice(start, scanner.at);
  else return readExpansion(scanner, word) || readBare(scanner, word, /[^ \t\r\n;&|<>()][^ \t\r\n;&|<>()'"\\$`]*/y);
  return true;
}

function readPowerShellPart(scanner: Scanner, word: Word): boolean {
  if (take(scanner, /@'\r?\n/y)) {
    word.text += take(scanner, /.*?(?=\r?\n'@|$)/sy);
    take(scanner, /\r?\n'@/y);
  } else if (take(scanner, /@"\r?\n/y)) readQuoted(scanner, word, '\n"@');
  else if (take(scanner, /'/y)) {
    word.text += take(scanner, /[^']*/y);
    if (take(scanner, /'/y) && scanner.line[scanner.at] === "'") word.text += "'";
  } else if (take(scanner, /"/y)) readQuoted(scanner, word, '"');
  else if (take(scanner, /`/y)) word.text += take(scanner, /\r?\n/y) ? '' : (take(scanner, /./sy) ?? '');
  else return readExpansion(scanner, word) || readBare(scanner, word, /[^ \t\r\n;&|<>(){},][^ \t\r\n;&|<>(){},'"$`]*/y);
  return true;
}

function readBare(scanner: Scanner, word: Word, pattern: RegExp): boolean {
  const text = take(scanner, pattern);
  if (text === undefined) return false;
  word.text += text;
  word.glob ||= /[*?[]/.test(text) || (text.includes('{') && text.includes(','));
  return true;
}
