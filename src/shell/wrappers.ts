import type { Syntax, Word } from './syntax.ts';

/** What a wrapper runs: the rest of its words as a command, or text as a script. */
export type Wrapped = { words: Word[]; dir?: string } | { script: string; syntax: Syntax };

const NPX = '-p --package -w --workspace --cache --registry';

/** Each wrapper's leading words, and those of its flags that take a value. */
const WRAPPERS: Record<string, string> = {
  builtin: '',
  bunx: NPX,
  'bun x': NPX,
  'bundle exec': '',
  call: '',
  command: '',
  corepack: '',
  'cross-env': '',
  doas: '-u',
  dotenv: '-e -v -f',
  'dotenvx run': '-f -e --env-file',
  env: '-u --unset -C --chdir',
  'env-cmd': '-f --file -e',
  exec: '-a',
  'hatch run': '',
  nice: '-n',
  nohup: '',
  'npm exec': NPX,
  'npm x': NPX,
  npx: NPX,
  'pdm run': '',
  'pipenv run': '',
  'pipx run': '--spec',
  'pnpm dlx': NPX,
  'pnpm exec': '',
  pnpx: NPX,
  'poetry run': '',
  'python -m': '',
  'python3 -m': '',
  stdbuf: '-i -o -e',
  sudo: '-u -g -h -p -C -D',
  time: '-f -o',
  timeout: '-s --signal -k --kill-after',
  'uv run': '--with --python -p --project --directory --group --extra --package --env-file',
  uvx: '--from --with --python -p',
  winpty: '',
  xargs: '-I -n -P -L -d -E -s -a',
  'yarn dlx': NPX,
  'yarn exec': '',
};
const POSIX_SHELLS = new Set(['sh', 'bash', 'zsh', 'dash', 'ksh', 'ash', 'fish']);

/** `C:\Git\bin\git.EXE` and `/usr/bin/git` are both `git`; `vercel@latest` is `vercel`. */
export function programName(text: string): string {
  const name = text.slice(Math.max(text.lastIndexOf('/'), text.lastIndexOf('\\')) + 1);
  return name.toLowerCase().replace(/\.(?:exe|cmd|bat)$|(?<=.)@.*/, '');
}

/** `input` is the text that the command gets on standard input, where the line shows it. */
export function unwrap(program: string, words: Word[], syntax: Syntax, input?: string): Wrapped | undefined {
  const args = words.map(({ text }) => text);
  const script = (text: string | undefined, as: Syntax): Wrapped | undefined =>
    text === undefined ? undefined : { script: text, syntax: as };
  const after = (flag: RegExp): string[] | undefined => {
    const at = args.findIndex((arg) => flag.test(arg));
    return at < 0 ? undefined : args.slice(at + 1);
  };

  if (POSIX_SHELLS.has(program)) {
    const readsInput = args.every((arg) => arg.startsWith('-'));
    return script(
      after(/^-[a-z]*c[a-z]*$/)?.find((arg) => arg[0] !== '-') ?? (readsInput ? input : undefined),
      'posix',
    );
  }
  if (program === 'pwsh' || program === 'powershell') {
    const encoded = after(/^-(?:e|ec|enc|encodedcommand)$/i)?.[0];
    if (encoded) return script(Buffer.from(encoded, 'base64').toString('utf16le'), 'powershell');
    const bare = program === 'powershell' && args[0]?.[0] !== '-' ? args : undefined;
    return script((after(/^-c(?:ommand)?$/i) ?? bare)?.join(' '), 'powershell');
  }
  // cmd.exe is nearer to PowerShell than to sh: a backslash is no escape.
  if (program === 'cmd') return script(after(/^\/+[ck]$/i)?.join(' '), 'powershell');
  if (['eval', 'iex', 'invoke-expression', 'cross-env-shell'].includes(program)) {
    return script(args.filter((arg) => !/^-command$/i.test(arg)).join(' ') || input, syntax);
  }
  if (program === 'start-process') {
    return script(args.filter((arg) => !/^-(?:filepath|argumentlist|wait|nonewwindow)$/i.test(arg)).join(' '), syntax);
  }
  if (program === 'concurrently') return script(args.filter((arg) => arg[0] !== '-').join('\n'), syntax);
  if (program === 'npx' && args[0] === '-c') return script(args[1], syntax);
  if (program === 'command' && /^-[vV]$/.test(args[0] ?? '')) return undefined;

  const pair = `${program} ${args[0]}`;
  const key = [pair, program].find((name) => Object.hasOwn(WRAPPERS, name));
  if (!key) return undefined;
  const takesValue = (WRAPPERS[key] as string).split(' ');
  let at = key === pair ? 1 : 0;
  let dir: string | undefined;
  for (; args[at]?.[0] === '-'; at++) {
    if (!takesValue.includes(args[at] as string)) continue;
    if (/^(?:env -C|env --chdir|uv --directory)$/.test(`${program} ${args[at]}`)) dir = args[at + 1];
    at++;
  }
  if (program === 'timeout') at++;
  return at < words.length ? { words: words.slice(at), dir } : undefined;
}

/** The commands that `find` runs on each match. */
export function findActions(words: Word[]): Word[][] {
  const actions: Word[][] = [];
  let action: Word[] | undefined;
  for (const word of words) {
    if (word.text === ';' || word.text === '+') action = undefined;
    else if (action) action.push(word);
    else if (/^-(?:exec|ok)(?:dir)?$/.test(word.text)) {
      action = [];
      actions.push(action);
    }
  }
  return actions;
}
