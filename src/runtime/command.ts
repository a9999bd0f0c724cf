import { readFileSync } from 'node:fs';
import { type ParseArgsConfig, parseArgs } from 'node:util';
import { messageOf, Refusal } from '../base/refusal.ts';
import { decodeText } from '../base/text-file.ts';
import type { Project } from './project.ts';

/** One command of the runtime. It returns its exit code, and throws a Refusal for exit code 2. */
export interface Command {
  name: string;
  /** One line for each form, without the program's name. */
  usage: string[];
  summary: string;
  run(project: Project, args: string[]): number | Promise<number>;
}

type Options = NonNullable<ParseArgsConfig['options']>;
type Parsed<Flags extends Options> = ReturnType<typeof parseArgs<{ options: Flags; allowPositionals: true }>>;

/** Parses flags. A `multiple` one also takes the words that follow it, as in `--scope src/** test/**`. */
export function parseFlags<const Flags extends Options>(args: string[], options: Flags): Parsed<Flags> {
  const spread: string[] = [];
  let list: string | undefined;
  for (const arg of args) {
    const isFlag = /^--[\w-]*(?:=|$)/.test(arg);
    if (isFlag) list = options[arg.slice(2)]?.multiple ? arg : undefined;
    else if (list && spread.at(-1) !== list) spread.push(list);
    // parseArgs refuses a value that starts with a dash unless `=` joins it to its flag.
    const last = spread.at(-1) ?? '';
    const isValue = !isFlag && last.startsWith('--') && options[last.slice(2)]?.type === 'string';
    spread.push(isValue ? `${spread.pop()}=${arg}` : arg);
  }
  try {
    return parseArgs({ args: spread, options, allowPositionals: true });
  } catch (error) {
    throw new Refusal(`${messageOf(error).split('. To specify')[0]}. Add --help for the usage.`);
  }
}

/** Prints a result for a person or, with `--json`, for a program. */
export function report(json: boolean | undefined, value: unknown, text: string): void {
  console.log(json ? JSON.stringify(value, null, 2) : text);
}

/** All of standard input; nothing where it is a terminal. */
export function readInput(): string {
  return process.getBuiltinModule('node:tty').isatty(0) ? '' : decodeText(readFileSync(0));
}
