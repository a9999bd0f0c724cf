import { readFileSync } from 'node:fs';
import { writeAtomically } from '../../../base/atomic-file.ts';
import { type Fixer, type Job, linesOf, toolFailure } from './fixer.ts';
import { hasPackageKey, holds } from './folders.ts';
import { losesImport } from './imports.ts';

const SCRIPTS = /\.(?:[cm]?[jt]s|[jt]sx|vue|svelte|astro)$/i;
const SCRIPT_ENDINGS = ['.js', '.mjs', '.cjs', '.ts', '.mts', '.cts'];
const DATA_ENDINGS = ['', '.json', '.yaml', '.yml'];
const FROM_NODE_MODULES = { binaries: ['node_modules/.bin'], onPath: false };

/**
 * Agents often add an import in one edit and use it in the next. Plugins remove it under names that no flag can
 * foresee, so the result is checked, and undone where an import went.
 */
function undidRemoval({ file, text }: Job): boolean {
  if (!SCRIPTS.test(file) || !losesImport(text, readFileSync(file, 'utf8'))) return false;
  writeAtomically(file, text);
  return true;
}

interface EslintMessage {
  ruleId: string | null;
  severity: number;
  line?: number;
  message: string;
  fix?: { range: [number, number]; text: string };
}

async function runEslint(job: Job, flags: string[]): Promise<EslintMessage[]> {
  const run = await job.run([...flags, '--format', 'json', job.file]);
  // A config or a plugin may print lines of its own.
  const report = linesOf(run.stdout).findLast((line) => line.startsWith('[{'));
  if (report) return (JSON.parse(report) as { messages: EslintMessage[] }[]).flatMap(({ messages }) => messages);
  if (run.status !== 0) throw toolFailure(run);
  return [];
}

async function eslintFixKeepingImports(job: Job): Promise<EslintMessage[]> {
  const fixed = await runEslint(job, ['--fix']);
  if (!undidRemoval(job)) return fixed;
  const found = await runEslint(job, []);
  // ESLint's offsets do not count a BOM.
  const text = job.text.replace(/^\uFEFF/, '');
  const removers = new Set<string>();
  for (const { ruleId, fix } of found) {
    if (!ruleId || !fix || removers.has(ruleId)) continue;
    if (losesImport(text, text.slice(0, fix.range[0]) + fix.text + text.slice(fix.range[1]))) removers.add(ruleId);
  }
  const rulesOff = [...removers].flatMap((rule) => ['--rule', `${rule}: off`]);
  // The types leave out `directive`: a comment that disables one of these rules now looks unused, and would go.
  const retried = await runEslint(job, ['--fix', '--fix-type', 'problem,suggestion,layout', ...rulesOff]);
  return undidRemoval(job) ? found : retried;
}

export const eslint: Fixer = {
  name: 'ESLint',
  files: SCRIPTS,
  program: 'eslint',
  ...FROM_NODE_MODULES,
  isConfiguredIn: (dir) =>
    holds(dir, ['eslint.config'], SCRIPT_ENDINGS) ||
    holds(dir, ['.eslintrc'], [...DATA_ENDINGS, '.js', '.cjs']) ||
    hasPackageKey(dir, 'eslintConfig'),
  fix: async (job) =>
    (await eslintFixKeepingImports(job))
      .filter(({ severity }) => severity === 2)
      .map(({ line = 1, message, ruleId }) => `line ${line}: ${message}${ruleId ? ` (${ruleId})` : ''}`),
};

export const prettier: Fixer = {
  name: 'Prettier',
  files: new RegExp(`${SCRIPTS.source}|\\.(?:json[c5]?|css|scss|less|html|mdx?|ya?ml|graphql|gql)$`, 'i'),
  program: 'prettier',
  ...FROM_NODE_MODULES,
  isConfiguredIn: (dir) =>
    holds(dir, ['.prettierrc'], [...DATA_ENDINGS, '.json5', '.toml', ...SCRIPT_ENDINGS]) ||
    holds(dir, ['prettier.config'], SCRIPT_ENDINGS) ||
    hasPackageKey(dir, 'prettier'),
  async fix(job) {
    // Prettier reads only the ignore file of the folder that it runs in.
    const cwd = job.folders.find((dir) => holds(dir, ['.prettierignore'])) ?? job.home;
    const run = await job.run(['--write', '--ignore-unknown', job.file], { cwd });
    undidRemoval(job);
    if (run.status === 0) return [];
    const syntaxError = /SyntaxError: .*/.exec(run.stderr);
    if (!syntaxError) throw toolFailure(run);
    return [syntaxError[0]];
  },
};

const BIOME_CHECK = [
  'check',
  '--write',
  '--no-errors-on-unmatched',
  '--files-ignore-unknown=true',
  '--reporter=github',
];
const BIOME_ERROR = /^::error title=([^,]*),.*?,line=(\d+),[^:]*::(.*)/gm;

export const biome: Fixer = {
  name: 'Biome',
  files: new RegExp(`${SCRIPTS.source}|\\.(?:jsonc?|css|graphql|gql)$`, 'i'),
  program: 'biome',
  ...FROM_NODE_MODULES,
  isConfiguredIn: (dir) => holds(dir, ['biome', '.biome'], ['.json', '.jsonc']),
  async fix(job) {
    let run = await job.run([...BIOME_CHECK, job.file]);
    // Only as a second try, because Biome 1 has no --skip here.
    if (undidRemoval(job)) {
      run = await job.run([...BIOME_CHECK, '--skip=correctness/noUnusedImports', job.file]);
      undidRemoval(job);
    }
    const errors = [...run.stdout.matchAll(BIOME_ERROR)];
    if (run.status !== 0 && errors.length === 0) throw toolFailure(run);
    return errors.map(([, rule, line, message]) => `line ${line}: ${message} (${rule})`);
  },
};
