import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { type Invocation, invocations } from '../../shell/invocations.ts';
import type { HookEvent, ToolCall } from './event.ts';

type ShellCall = Extract<ToolCall, { kind: 'shell' }>;

const CHANGES_OPERANDS = new Set(['tee', 'mv', 'rm', 'move-item', 'rename-item', 'remove-item', 'del']);
const CHANGES_LAST = new Set(['cp', 'copy-item']);
const CHANGES_FIRST = new Set(['set-content', 'add-content', 'out-file']);
/** Words without which a command shows no edit. Most have none, and are never parsed. */
const SIGNS = [...CHANGES_OPERANDS, ...CHANGES_LAST, ...CHANGES_FIRST, '>', 'sed', 'perl', 'write'];
const INTERPRETER = /^(?:node|python[\d.]*|py|ruby)$/;
/** How lately a file must have changed to be the work of a script that names it. */
const SCRIPT_WINDOW_MS = 30_000;
const MAX_SCRIPT_PATHS = 200;

function operands({ words }: Invocation): string[] {
  return words.filter(({ text, dynamic }) => !dynamic && text && text[0] !== '-').map(({ text }) => text);
}

function changedArguments(call: Invocation): string[] {
  const { program, args } = call;
  if (CHANGES_OPERANDS.has(program)) return operands(call);
  if (CHANGES_LAST.has(program)) return operands(call).slice(-1);
  if (CHANGES_FIRST.has(program)) {
    const flag = args.findIndex((arg) => /^-(?:literal|file)?path$/i.test(arg));
    return flag < 0 ? operands(call).slice(0, 1) : args.slice(flag + 1, flag + 2);
  }
  if (program === 'git' && (args[0] === 'mv' || args[0] === 'rm')) return operands(call).slice(1);
  const isInPlace =
    (program === 'sed' || program === 'perl') && args.some((arg) => /^(?:-[0Enpr]*i|--in-place)/.test(arg));
  if (!isInPlace) return [];
  // The script follows each -e or, without one, is the first operand.
  const words = call.words.filter((_, at) => args[at - 1] !== '-e');
  return operands({ ...call, words }).slice(args.includes('-e') ? 0 : 1);
}

/** The script that a command hands to an interpreter as text; empty where it has none. */
export function inlineScript({ program, args, redirects }: Invocation): string {
  if (!INTERPRETER.test(program)) return '';
  const flag = args.findIndex((arg) => /^(?:-[cep]|--eval)$/.test(arg));
  const readsInput = args.every((arg) => arg.startsWith('-'));
  return (readsInput ? redirects.find(({ body }) => body)?.body : flag >= 0 && args[flag + 1]) || '';
}

/** Quoted file names in an inline script that writes something. */
function namedByScript(call: Invocation): string[] {
  const script = inlineScript(call);
  if (!script.includes('write')) return [];
  return [...new Set(script.match(/(?<=['"])[^'"\n]{1,255}\.\w+(?=['"])/g))].slice(0, MAX_SCRIPT_PATHS);
}

function changedLately(path: string): boolean {
  try {
    return Date.now() - statSync(path).mtimeMs < SCRIPT_WINDOW_MS;
  } catch {
    return false;
  }
}

/** The absolute paths that a command's own text shows it to write or delete. What a build or a generator writes is not seen. */
export function shellEdits({ command, syntax, cwd }: ShellCall): string[] {
  const lowerCase = command.toLowerCase();
  if (!SIGNS.some((sign) => lowerCase.includes(sign))) return [];
  return invocations(command, syntax).flatMap((call) => {
    const redirected = call.redirects
      .filter(({ operator, target }) => /^&?>[>|]?$/.test(operator) && !target.dynamic && !/^nul$/i.test(target.text))
      .map(({ target }) => target.text);
    const located = (paths: string[]): string[] =>
      paths
        .filter((path) => ![...call.dirs, path].some((part) => /^[~$]/.test(part)))
        .map((path) => resolve(cwd, ...call.dirs, path));
    return [
      ...located([...redirected, ...changedArguments(call)]),
      ...located(namedByScript(call)).filter(changedLately),
    ];
  });
}

/** A command that failed may have written files first. */
export function editedFiles({ tool, failed }: HookEvent<'after-tool'>): string[] {
  if (tool.kind === 'shell') return shellEdits(tool);
  return tool.kind === 'edit' && !failed ? [...tool.written, ...tool.deleted] : [];
}
