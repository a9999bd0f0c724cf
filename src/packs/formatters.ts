// No one layout passes under every formatter option, and the runtime keeps writing to the log. So each tool that the
// project uses is told to pass over the files that we write to.
import { parse } from 'jsonc-parser';
import { HARNESS_DIR } from '../base/layout.ts';
import { printJson } from '../formats/json-print.ts';
import type { Json, ProjectView, Wanted } from '../plan/wanted.ts';
import type { Setup } from './pack.ts';

const FORMATTED = /\.(?:md|jsonc?|[cm]?[jt]s|ya?ml|toml)$/;
const SCRIPT = /\.[cm]?[jt]s$/;

const PRETTIER_CONFIG = /^(?:\.prettier(?:rc|ignore)|prettier\.config\.)/;
const NAMES_PRETTIER = ['package.json', 'package.yaml', '.pre-commit-config.yaml', 'lefthook.yml', 'Makefile'];
const BIOME_CONFIGS = ['biome.json', 'biome.jsonc', '.biome.json', '.biome.jsonc'];
const ESLINT_CONFIGS = ['js', 'mjs', 'cjs', 'ts', 'mts', 'cts'].map((extension) => `eslint.config.${extension}`);

/** What keeps Prettier, Biome and ESLint passing once `files` are installed. */
export function formatterFiles(files: Wanted[], { view }: Setup): Wanted[] {
  const paths = files.map(({ path }) => path).filter((path) => FORMATTED.test(path) && !inHarnessDir(path));
  // A tool sees the file that a link leads to under that file's own name.
  const written = [...new Set(paths.flatMap((path) => [path, view.realPath(path)]))].sort();
  const names = view.list('.');
  const wanted = [...prettier(written, names, view), ...biome(written, names, view), ...eslint(written, names, view)];
  return wanted.filter(({ path }) => !files.some((file) => file.path === path));
}

function inHarnessDir(path: string): boolean {
  return path.startsWith(`${HARNESS_DIR}/`);
}

function literal(path: string): string {
  return path.replace(/[*?[\]{}]/g, '\\$&');
}

function prettier(written: string[], names: string[], view: ProjectView): Wanted[] {
  const isUsed =
    names.some((name) => PRETTIER_CONFIG.test(name)) ||
    NAMES_PRETTIER.some((name) => names.includes(name) && view.read(name)?.includes('prettier'));
  if (!isUsed) return [];
  // With --ignore-path Prettier reads only the named files. A line in .gitignore would hide our files from git.
  const named = [...(view.read('package.json') ?? '').matchAll(/prettier [^&|;\n]*?--ignore-path[= ]+([\w.-]+)[ "]/g)]
    .map(([, name]) => name as string)
    .filter((name) => name !== '.gitignore' && names.includes(name));
  const text = [`${HARNESS_DIR}/`, ...written].map((path) => `/${literal(path)}\n`).join('');
  return [...new Set(['.prettierignore', ...named])].map((path) => ({ kind: 'block', path, text, comment: 'hash' }));
}

function biome(written: string[], names: string[], view: ProjectView): Wanted[] {
  const path = BIOME_CONFIGS.find((name) => names.includes(name));
  if (!path) return [];
  // Biome checks its own config too, and would lay our entry out by the project's options.
  const globs = [`${HARNESS_DIR}/**`, ...written.map(literal), path];
  const off = { enabled: false };
  const value: Json = isBiome1(view.read(path) ?? '', view)
    ? { include: globs, formatter: off, linter: off, organizeImports: off }
    : { includes: globs, formatter: off, linter: off, assist: off };
  // An override, because adding to `files` would replace a list that the config inherits through `extends`.
  return [{ kind: 'entries', path, comments: true, entries: [{ kind: 'item', at: ['overrides'], id: 'skip', value }] }];
}

/** Each major version rejects the other's keys, so those already in the config are the best evidence. */
function isBiome1(text: string, view: ProjectView): boolean {
  const config = parse(text) ?? {};
  if (/"(?:includes|assist|root)"\s*:/.test(text)) return false;
  if (config.organizeImports || config.files?.ignore || config.files?.include) return true;
  const declared = /"@biomejs\/biome"\s*:\s*"[\^~=v]?(\d+)/.exec(view.read('package.json') ?? '');
  return (declared ?? /schemas\/(\d+)\./.exec(text))?.[1] === '1';
}

const USES_TYPES = /\bproject(?:Service)?["']?\s*[:,}]/;
const OPENS_CONFIG_LIST =
  /^(?:export default|module\.exports =|const \w*[cC]onfig\w*(?:: [^=]+)? =) (?:(?:defineConfig|\w+\.config)\(\[?|\[)$/;

/**
 * The banner in our scripts switches every rule off, but typescript-eslint's type-aware parser fails before that, on
 * any file outside the tsconfig. ESLint 9 has no ignore file, so the entry has to go into the config itself.
 */
function eslint(written: string[], names: string[], view: ProjectView): Wanted[] {
  const path = ESLINT_CONFIGS.find((name) => names.includes(name));
  const config = path && view.read(path);
  if (!path || !config || !USES_TYPES.test(config)) return [];
  const lines = config.split('\n');
  const below = lines.findLastIndex((line) => OPENS_CONFIG_LIST.test(line.trimEnd())) + 1;
  if (below === 0) return [ownTsconfig()];

  const indent = /^\s*/.exec(lines.slice(below).find((line) => line.trim()) ?? '')?.[0];
  const quote = /(?:from |require\()(["'])/.exec(config)?.[1] ?? '"';
  const space = /[{][^\s}].*[^\s{][}]/.test(config) && !/[{] .* [}]/.test(config) ? '' : ' ';
  const text = [`${HARNESS_DIR}/`, ...written.filter((file) => SCRIPT.test(file))]
    .map((glob) => `${indent}{${space}ignores: [${quote}${glob}${quote}]${space}},\n`)
    .join('');
  return [{ kind: 'block', path, text, comment: 'slash', below }];
}

/** For a config with no list to add to: the parser looks for the tsconfig nearest to each file. */
function ownTsconfig(): Wanted {
  const tsconfig = { compilerOptions: { allowJs: true, noEmit: true, strict: true, types: [] }, include: ['*.cjs'] };
  return { kind: 'generated', path: `${HARNESS_DIR}/tsconfig.json`, text: printJson(tsconfig) };
}
