import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { writeAtomically } from '../../../base/atomic-file.ts';
import { PROFILE_FILE } from '../../../base/layout.ts';
import { readText } from '../../../base/text-file.ts';
import { type Fixer, type Job, type Run, toolFailure } from './fixer.ts';
import { holds, mentions } from './folders.ts';

/** The `file:line:column: message` lines of a run that failed. */
function locatedErrors(run: Run): string[] {
  if (run.status === 0) return [];
  const errors = [...`${run.stdout}\n${run.stderr}`.matchAll(/^.*?\.(?:pyi?|go):(\d+):\d+: (.*)/gm)];
  if (errors.length === 0) throw toolFailure(run);
  return errors.map(([, line, message]) => `line ${line}: ${message}`);
}

const RUFF_FILES = ['ruff.toml', '.ruff.toml'];
/** Without --force-exclude, Ruff ignores the project's exclusions for a file named on the command line. */
const RUFF_FLAGS = ['--force-exclude', '--no-cache', '--quiet'];

/** Many projects lint with Ruff and format with another tool or not at all. */
function formatsWithRuff({ root, home }: Job): boolean {
  return (
    RUFF_FILES.some((name) => mentions(home, name, /^\[format\]/m)) ||
    mentions(home, 'pyproject.toml', /^\[tool\.ruff\.format\]/m) ||
    [PROFILE_FILE, '.pre-commit-config.yaml'].some((name) => mentions(root, name, /\bruff[ -]format\b/))
  );
}

export const ruff: Fixer = {
  name: 'Ruff',
  files: /\.pyi?$/i,
  program: 'ruff',
  binaries: ['.venv/bin', '.venv/Scripts', 'venv/bin', 'venv/Scripts'],
  onPath: true,
  isConfiguredIn: (dir) => holds(dir, RUFF_FILES) || mentions(dir, 'pyproject.toml', /^\[tool\.ruff[.\]]/m),
  async fix(job) {
    // F401 removes unused imports, and an unsafe fix may remove a variable that the next edit uses.
    const fixes = ['--fix', '--unfixable', 'F401', '--no-unsafe-fixes'];
    const check = (): Promise<Run> =>
      job.run(['check', ...fixes, '--output-format', 'concise', ...RUFF_FLAGS, job.file]);
    const run = await check();
    if (!formatsWithRuff(job)) return locatedErrors(run);
    await job.run(['format', ...RUFF_FLAGS, job.file]);
    return locatedErrors(run.status === 0 ? run : await check());
  },
};

export const gofmt: Fixer = {
  name: 'gofmt',
  files: /\.go$/,
  program: 'gofmt',
  binaries: [],
  onPath: true,
  isConfiguredIn: (dir) => holds(dir, ['go.mod']),
  fix: async (job) => locatedErrors(await job.run(['-w', job.file])),
};

export const rustfmt: Fixer = {
  name: 'rustfmt',
  files: /\.rs$/,
  program: 'rustfmt',
  binaries: [],
  onPath: true,
  isConfiguredIn: (dir) => holds(dir, ['Cargo.toml', 'rustfmt.toml', '.rustfmt.toml']),
  async fix({ file, folders, text, run }) {
    // rustfmt does not read Cargo.toml, and a workspace's member may inherit its edition.
    const manifests = folders.map((dir) => readText(join(dir, 'Cargo.toml')) ?? '').join('\n');
    const edition = /^edition\s*=\s*["'](\d{4})/m.exec(manifests)?.[1];
    // Given a path, it would also rewrite every module that the file declares.
    const result = await run(edition ? ['--edition', edition] : [], { cwd: dirname(file), input: text });
    if (result.status !== 0) {
      const errors = [...result.stderr.matchAll(/^error.*?: (.*)\r?\n\s*--> <stdin>:(\d+)/gm)];
      if (errors.length === 0) throw toolFailure(result);
      return errors.map(([, message, line]) => `line ${line}: ${message}`);
    }
    const isCurrent = readFileSync(file, 'utf8') === text;
    if (isCurrent && result.stdout.trim() && result.stdout !== text) writeAtomically(file, result.stdout);
    return [];
  },
};
