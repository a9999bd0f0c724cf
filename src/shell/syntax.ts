export type Syntax = 'posix' | 'powershell';

export interface Word {
  /** Without its quotes. Expansions such as `$HOME` and `$(date)` stay as typed. */
  text: string;
  /** Holds an expansion, so its value is known only when it runs. */
  dynamic: boolean;
  /** Holds an unquoted wildcard or `{a,b}`. */
  glob: boolean;
  /** Offsets in the text that was parsed. */
  start: number;
  end: number;
}

export interface Redirect {
  /** Without its file descriptor: `2>>` is `>>`. */
  operator: string;
  target: Word;
  /** A here-document's text. */
  body?: string;
}

export type Operator = '' | ';' | '&&' | '||' | '|' | '&';

export interface SimpleCommand {
  /** The leading `NAME=value` words. */
  assignments: Word[];
  words: Word[];
  redirects: Redirect[];
  /** What follows the command. A newline counts as `;`. */
  operator: Operator;
  /** The subshells and substitutions that it lies in, outermost first, each by the offset where it opens. */
  subshell: number[];
}

/** A place in a command line, and the commands found before it. */
export interface Scanner {
  line: string;
  syntax: Syntax;
  at: number;
  subshell: number[];
  commands: SimpleCommand[];
  /** Reads the commands from here to `closer`, and steps over it. */
  readNested(closer: string): void;
}

/** Steps over a match of the sticky `pattern`, and returns its text. */
export function take(scanner: Scanner, pattern: RegExp): string | undefined {
  pattern.lastIndex = scanner.at;
  const text = pattern.exec(scanner.line)?.[0];
  scanner.at += text?.length ?? 0;
  return text;
}
