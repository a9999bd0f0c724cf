// No one layout passes under every formatter option, and the runtime keeps writing to the log. So each tool that the
// project uses is told to pass over the files that we write to.
import { posix } from 'node:path';
import { HARNESS_DIR } from '../base/layout.ts';
import { printJson } from '../formats/json-print.ts';
import type { Json, ProjectView, Wanted } from '../plan/wanted.ts';
import type { Setup } from './pack.ts';

const FORMATTED = /\.(?:md|jsonc?|[cm]?[jt]s|ya?ml|toml)$/;
/** Only some clones have these, and a shared ignore list must be the same in all. */
const PERSONAL = /\.(?:local|override)\.md$/;
const SCRIPT = /\.[cm]?[jt]s$/;

const PRETTIER_CONFIG = /^(?:\.prettier(?:rc|ignore)|prettier\.config\.)/;
const NAMES_PRETTIER = ['package.json', 'package.yaml', '.pre-commit-config.yaml', 'lefthook.yml', 'Makefile'];
const BIOME_CONFIGS = ['biome.json', 'biome.jsonc', '.biome.json', '.biome.jsonc'];
const ESLINT_CONFIGS = ['js', 'mjs', 'cjs', 'ts', 'mts', 'cts'].map((extension) => `eslint.config.${extension}`);

/** What keeps Prettier, Biome and ESLint passing once `files` are installed. */
export function formatterFiles(files: Wanted[], { view }: Setup): Wanted[] {
  const paths = files
    .map(({ path }) => path)
    .filter((path) => FORMATTED.test(path) && !PERSONAL.test(path) && !inHarnessDir(path));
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
  // With --ignore-path Prettier reads only the named files.
  const flags = view.read('package.json')?.matchAll(/prettier [^&|;\n]*?--ignore-path[= ]+([\w.-]+)[ "]/g) ?? [];
  const named = [...flags].map(([, name]) => name as string).filter((name) => names.includes(name));
  const text = [`${HARNESS_DIR}/`, ...written].map((path) => `/${literal(path)}\n`).join('');
  return [...new Set(['.prettierignore', ...named])].flatMap((path): Wanted[] =>
    path === '.gitignore' ? prettierOverride(written, view) : [{ kind: 'block', path, text, comment: 'hash' }],
  );
}

/** A line in .gitignore would hide our files from git. Prettier also skips a script that lacks a required pragma. */
function prettierOverride(written: string[], view: ProjectView): Wanted[] {
  const path = ['.prettierrc', '.prettierrc.json'].find((name) => /^\s*\{\s*["}]/.test(view.read(name) ?? ''));
  if (!path) return [];
  // A name without a slash would match at every depth.
  const files = [`${HARNESS_DIR}/**`, ...[...written, path].map((file) => `./${literal(file)}`)];
  return [overrideIn(path, { files, options: { requirePragma: true, parser: 'babel' } })];
}

function overrideIn(path: string, value: Json): Wanted {
  return { kind: 'entries', path, comments: true, entries: [{ kind: 'item', at: ['overrides'], id: 'skip', value }] };
}

function biome(written: string[], names: string[], view: ProjectView): Wanted[] {
  const path = BIOME_CONFIGS.find((name) => names.includes(name)) ?? firstBiomeConfig(names, view);
  if (!path) return [];
  // Biome checks its own config too, and would lay our entry out by the project's options.
  const globs = [`${HARNESS_DIR}/**`, ...written.map(literal), path];
  const off = { enabled: false };
  const value: Json = isBiome1(view.read(path) ?? '', view)
    ? { include: globs, formatter: off, linter: off, organizeImports: off }
    : { includes: globs, formatter: off, linter: off, assist: off };
  // An override, because adding to `files` would replace a list that the config inherits through `extends`.
  return [overrideIn(path, value)];
}

/** Biome also runs with no config. A new one is safe only where it cannot hide one above, below or named by a flag. */
function firstBiomeConfig(names: string[], view: ProjectView): string | undefined {
  const manifest = view.read('package.json') ?? '';
  const runsOnDefaults = manifest.includes('"@biomejs/biome"') && !manifest.includes('--config-path');
  const isAlone = runsOnDefaults && names.includes('.git') && view.tracked(['**/*biome.json*']).length === 0;
  return isAlone ? 'biome.json' : undefined;
}

/** Each major version rejects the other's keys, so those already in the config are the best evidence. */
function isBiome1(text: string, view: ProjectView): boolean {
  if (/"(?:includes|assist|root)"\s*:/.test(text)) return false;
  if (/"(?:include|organizeImports)"\s*:/.test(text)) return true;
  const major =
    /"@biomejs\/biome"\s*:\s*"[\^~=v]?(\d+)/.exec(view.read('package.json') ?? '') ??
    /schemas\/(\d+)\./.exec(text) ??
    /"version"\s*:\s*"(\d+)/.exec(view.read('node_modules/@biomejs/biome/package.json') ?? '');
  return major?.[1] === '1';
}

const USES_TYPES = /\bproject(?:Service)?["']?\s*[:,}]/;
const DEFEATS_BANNER = /\bnoInlineConfig\b|\becmaVersion["']?\s*:\s*(?:\d\d?|201\d|202[01])\b/;
const OPENS_CONFIG_LIST =
  /^(?:export default|module\.exports =|const \w*[cC]onfig\w*(?:: [^=]+)? =) (?:(?:defineConfig|\w+\.config)\(\[?|\[)$/;

/**
 * The banner in our scripts switches every rule off, but parsing can fail before that: typescript-eslint's type-aware
 * parser rejects any file outside the tsconfig. ESLint 9 has no ignore file, so the entry goes into the config itself.
 */
function eslint(written: string[], names: string[], view: ProjectView): Wanted[] {
  const path = ESLINT_CONFIGS.find((name) => names.includes(name));
  const config = path && view.read(path);
  if (!path || !config || !(USES_TYPES.test(config) || DEFEATS_BANNER.test(config))) return [];
  const scripts = written.filter((file) => SCRIPT.test(file));
  const lines = config.split('\n');
  const below = lines.findLastIndex((line) => OPENS_CONFIG_LIST.test(line.trimEnd())) + 1;
  if (below === 0) return USES_TYPES.test(config) ? ownTsconfigs(scripts, view) : [];

  const indent = /^\s*/.exec(lines.slice(below).find((line) => line.trim()) ?? '')?.[0];
  const quote = /(?:from |require\()(["'])/.exec(config)?.[1] ?? '"';
  const space = /[{][^\s}].*[^\s{][}]/.test(config) && !/[{] .* [}]/.test(config) ? '' : ' ';
  const text = [`${HARNESS_DIR}/`, ...scripts]
    .map((glob) => `${indent}{${space}ignores: [${quote}${glob}${quote}]${space}},\n`)
    .join('');
  return [{ kind: 'block', path, text, comment: 'slash', below }];
}

/** For a config with no list to add to: the parser looks for the tsconfig nearest to each file. */
function ownTsconfigs(scripts: string[], view: ProjectView): Wanted[] {
  const holdsOnlyOurs = (dir: string): boolean =>
    view.list(dir).every((name) => name === 'tsconfig.json' || scripts.includes(`${dir}/${name}`));
  const dirs = new Set([HARNESS_DIR, ...scripts.map(posix.dirname).filter(holdsOnlyOurs)]);
  const compilerOptions = { allowJs: true, noEmit: true, strict: true, types: [] };
  const text = printJson({ compilerOptions, include: ['*.cjs', '*.js'] });
  return [...dirs].map((dir) => ({ kind: 'managed', path: `${dir}/tsconfig.json`, text }));
}
