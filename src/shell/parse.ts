import { Refusal } from '../base/refusal.ts';
import { type Operator, type Redirect, type Scanner, type SimpleCommand, type Syntax, take } from './syntax.ts';
import { readQuoted, readWord } from './words.ts';

const MAX_NESTING = 32;

/** `$out = git push` runs what follows the sign, as do `$out +=`, `[string]$out =` and `$first, $rest =`. */
const POWERSHELL_ASSIGNMENT = /(?:\[[\w.]+(?:\[\])?\] ?)?\$[\w:]+(?:, ?\$\w+){0,8}[ \t]*\+?=[ \t]*/y;

const GRAMMARS = {
  posix: {
    blank: /(?:[ \t\r]|\\\n)+|#[^\n]*/y,
    operator: /&&|\|\||\|&|;;&?|[;|\n&]/y,
    redirect: /(?:\d|&)?(?:<<<|<<-?|[<>]&|>>|>\||<>|[<>](?!\())/y,
    keywords: new Set(['!', '{', '}', 'if', 'then', 'elif', 'else', 'fi', 'while', 'until', 'do', 'done', 'esac']),
  },
  powershell: {
    blank: /(?:[ \t\r,]|`\r?\n)+|<#.*?(?:#>|$)|#[^\n]*/sy,
    operator: /&&|\|\||[;|\n&]/y,
    redirect: /[\d*]?(?:>&|>>|[<>])/y,
    keywords: new Set(['.', 'if', 'elseif', 'else', 'try', 'catch', 'finally', 'do', 'while', 'return']),
  },
};

export function checkNesting(depth: number): void {
  if (depth > MAX_NESTING) throw new Refusal(`The command is nested more than ${MAX_NESTING} deep. Simplify it.`);
}

/**
 * The simple commands of a command line, in the order in which they would run. Text that a shell would reject, such as
 * an open quote, is read as far as it goes.
 */
export function parseShell(line: string, syntax: Syntax = 'posix'): SimpleCommand[] {
  const scanner: Scanner = {
    line,
    syntax,
    at: 0,
    subshell: [],
    commands: [],
    readNested(closer: string): void {
      const outer = scanner.subshell;
      scanner.subshell = [...outer, scanner.at];
      checkNesting(scanner.subshell.length);
      readCommands(scanner, closer);
      scanner.subshell = outer;
    },
  };
  readCommands(scanner, '');
  return scanner.commands;
}

function readCommands(scanner: Scanner, closer: string): void {
  const { line, syntax } = scanner;
  const grammar = GRAMMARS[syntax];
  const blank = (): SimpleCommand => ({
    assignments: [],
    words: [],
    redirects: [],
    operator: '',
    subshell: scanner.subshell,
  });
  let command = blank();
  let hereDocuments: Redirect[] = [];
  const finish = (operator: Operator): void => {
    if (command.words.length + command.assignments.length + command.redirects.length === 0) return;
    scanner.commands.push({ ...command, operator });
    command = blank();
  };

  while (scanner.at < line.length && line[scanner.at] !== closer) {
    if (take(scanner, grammar.blank)) continue;
    const redirect = take(scanner, grammar.redirect)?.replace(/^[\d&*]/, '');
    const operator = redirect ? undefined : take(scanner, grammar.operator);
    if (redirect) {
      take(scanner, /[ \t]+/y);
      const added = { operator: redirect, target: readWord(scanner, closer) };
      command.redirects.push(added);
      if (redirect === '<<' || redirect === '<<-') hereDocuments.push(added);
    } else if (operator) {
      if (operator === '\n') {
        for (const document of hereDocuments) readHereDocument(scanner, document);
        hereDocuments = [];
      }
      finish(/^[;\n]/.test(operator) ? ';' : operator === '|&' ? '|' : (operator as Operator));
    } else if (take(scanner, syntax === 'posix' ? /\(/y : /[({]/y)) {
      scanner.readNested(line[scanner.at - 1] === '(' ? ')' : '}');
      // `name() { ... }`: what follows is the function's body.
      if (syntax === 'posix') finish(';');
    } else if (take(scanner, syntax === 'posix' ? /\)/y : /[)}]/y)) finish(';');
    else addWord(scanner, command, closer);
  }
  finish('');
  if (scanner.at < line.length) scanner.at++;
}

function addWord(scanner: Scanner, command: SimpleCommand, closer: string): void {
  const isPowerShell = scanner.syntax === 'powershell';
  const start = scanner.at;
  const assigned = isPowerShell && command.words.length === 0 && take(scanner, POWERSHELL_ASSIGNMENT);
  if (assigned) {
    const value = /['"]/.test(scanner.line[scanner.at] ?? '') ? readWord(scanner, closer) : undefined;
    const text = assigned.replace(/^\$(?:env:)?|[ \t]/gi, '') + (value?.text ?? '');
    command.assignments.push({ text, dynamic: value?.dynamic ?? true, glob: false, start, end: scanner.at });
    return;
  }
  const word = readWord(scanner, closer);
  const typed = scanner.line.slice(word.start, word.end);
  if (typed === '{' && command.words[0]?.text === 'function') command.words.length = 0;
  else if (command.words.length > 0) command.words.push(word);
  // PowerShell has no such form, but on Windows a client may have been set to use Git Bash.
  else if (/^[A-Za-z_]\w*\+?=/.test(typed)) command.assignments.push(word);
  else if (!GRAMMARS[scanner.syntax].keywords.has(isPowerShell ? typed.toLowerCase() : typed)) command.words.push(word);
}

function readHereDocument(scanner: Scanner, redirect: Redirect): void {
  const { line, at: start } = scanner;
  const { target } = redirect;
  let end = start;
  while (scanner.at < line.length) {
    const text = (take(scanner, /[^\n]*\n?/y) as string).replace(/\r?\n$/, '');
    if ((redirect.operator === '<<-' ? text.replace(/^\t+/, '') : text) === target.text) break;
    end = scanner.at;
  }
  redirect.body = line.slice(start, end);
  if (target.end - target.start !== target.text.length) return;
  // With an unquoted delimiter, the substitutions in the text run.
  const after = scanner.at;
  Object.assign(scanner, { line: line.slice(0, end), at: start });
  readQuoted(scanner, { ...target }, '');
  Object.assign(scanner, { line, at: after });
}
