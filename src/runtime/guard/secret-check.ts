import { existsSync, realpathSync } from 'node:fs';
import { basename, join } from 'node:path';
import { attempt } from '../../base/attempt.ts';
import { CONFIG_FILE } from '../../base/layout.ts';
import { secretMatcher } from '../../base/secret-files.ts';
import { readText } from '../../base/text-file.ts';
import type { Word } from '../../shell/syntax.ts';
import type { Reply, ToolCall } from '../hooks/event.ts';
import { type Project, projectPath, secretFilesOf } from '../project.ts';
import { fileUse } from './file-use.ts';
import { masksIn } from './mask.ts';
import { isFolder, pathOf, pathsOf, type ShellCall, type Step, stepsOf } from './shell-call.ts';

type IsSecret = (path: string) => boolean;

const INTERPRETER = /^(?:node|deno|bun|tsx|ts-node|python[\d.]*|py|ruby|perl|php)$/;
/** PowerShell's `[IO.File]::ReadAllText('.env')`. */
const DOTNET_READ = /^\[(?:system\.)?io\.file\]::read/;
/** A file's name in a call that reads it: `readFileSync('.env')`, `open(".env")`. */
const OPENED_FILE =
  /(?:read\w*|open|load\w*|Path|require|get_contents|dotenv_values) ?\(?[\w.(), ]{0,40}['"`]([^'"`\n]+)['"`]/gi;

/** Refuses a call that would show or change a secret file, or write a mask where a real value belongs. */
export function checkSecrets(tool: ToolCall, project: Project): Reply | undefined {
  if (tool.kind === 'other') return undefined;
  const isSecret = secretTest(project);
  const path =
    tool.kind === 'shell'
      ? secretInCommand(tool, project.root, isSecret)
      : (tool.kind === 'edit' ? [...tool.written, ...tool.deleted] : tool.paths).find(isSecret);
  if (path) {
    return {
      deny:
        `${projectPath(project.root, path) ?? path} is a secret file, which agents neither read nor change. ` +
        'Use its example file for the names, let programs load it themselves, and ask the user for anything else. ' +
        `If it holds no secret, the user can list it under secrets.allow in ${CONFIG_FILE}.`,
    };
  }
  const mask = writtenMask(tool);
  if (!mask) return undefined;
  return {
    deny:
      `${mask} stands for a secret value that you were not shown, and writing it would destroy that value. ` +
      'Edit around it, or read the value from the environment.',
  };
}

function secretTest(project: Project): IsSecret {
  let matches: IsSecret | undefined;
  const isNamedSecret = (path: string): boolean => {
    matches ??= secretMatcher(secretFilesOf(project));
    return matches(projectPath(project.root, path) ?? basename(path));
  };
  return (path) => {
    if (isNamedSecret(path)) return !isFolder(path);
    const target = existsSync(path) && attempt(() => realpathSync.native(path));
    return Boolean(target && target !== path && isNamedSecret(target) && !isFolder(target));
  };
}

function secretInCommand(call: ShellCall, root: string, isSecret: IsSecret): string | undefined {
  // A line that is too deep to parse is left to the masking.
  const steps = attempt(() => stepsOf(call)) ?? [];
  const tested = new Set<string>();
  let loaded: string | undefined;
  for (const step of steps) {
    const secrets = (words: Pick<Word, 'text' | 'glob'>[]): string[] =>
      words.flatMap((word) => pathsOf(step.cwd, word, call.syntax)).filter(isSecret);
    const named = (texts: string[]): string[] => secrets(texts.map((text) => ({ text, glob: false })));
    const { shown, changed, copied } = fileUse(step);
    const code = DOTNET_READ.test(step.program) ? call.command : inlineCode(step);
    loaded ??= named(loadedFiles(step))[0];
    if (['[', '[[', 'test', 'test-path'].includes(step.program))
      for (const path of secrets(step.words)) tested.add(path);

    const exposedByCopy = (from: string): boolean => {
      const to = pathOf(step.cwd, copied?.to.text ?? '');
      return /^[\w@.-]{2,}:/.test(copied?.to.text ?? '') || !isSecret(isFolder(to) ? join(to, basename(from)) : to);
    };
    const [found] = [
      ...secrets(shown),
      // Creating one is ordinary setup, as in `[ -f .env ] || cp .env.example .env`.
      ...secrets(changed).filter(
        (path) => existsSync(path) && projectPath(root, path) && !(copied && tested.has(path)),
      ),
      ...secrets(copied?.from ?? []).filter(exposedByCopy),
      ...named([...code.matchAll(OPENED_FILE)].map(([, path]) => path as string)).filter(existsSync),
      ...(loaded && printsEnvironment(step, code) ? [loaded] : []),
    ];
    if (found) return found;
  }
  return undefined;
}

function inlineCode({ program, args, redirects }: Step): string {
  if (!INTERPRETER.test(program)) return '';
  const at = args.findIndex((arg) => /^(?:-[a-z]?[ecp]|-r|--eval|--print|eval)$/.test(arg));
  return [...(at < 0 ? [] : args.slice(at + 1)), ...redirects.map(({ body }) => body ?? '')].join('\n');
}

/** The files that a step loads into the environment. */
function loadedFiles({ program, args }: Step): string[] {
  if (program === 'source' || program === '.') return args.slice(0, 1);
  return args.flatMap(
    (arg, at) => /^--env-file[\w-]*=(.*)/.exec(arg)?.[1] ?? (args[at - 1] === '--env-file' ? arg : []),
  );
}

function printsEnvironment({ program, args, words }: Step, code: string): boolean {
  if (program === 'echo' || program === 'printf')
    return words.some(({ text, dynamic }) => dynamic && /\$\{?\w*(?:KEY|SECRET|TOKEN|PASS)/.test(text));
  if (['env', 'set', 'export', 'declare'].includes(program)) return args.every((arg) => arg === '-p' || arg === '-0');
  return program === 'printenv' || /(?:^|\b(?:log|print|stringify)\()\s*process\.env\b/.test(code);
}

function writtenMask(tool: ToolCall): string | undefined {
  if (tool.kind === 'shell') {
    const [mask] = masksIn(tool.command);
    const writes = (step: Step): boolean =>
      inlineCode(step) !== '' || fileUse(step).changed.some(({ text }) => !/^(?:\/dev\/|\$null$)/.test(text));
    return mask && stepsOf(tool).some(writes) ? mask : undefined;
  }
  if (tool.kind !== 'edit') return undefined;
  // The log and other files may hold masks already, and keeping those destroys nothing.
  return masksIn(tool.text).find((mask) => !tool.written.some((path) => attempt(() => readText(path))?.includes(mask)));
}
