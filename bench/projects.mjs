// The projects that are measured, made in a scratch folder.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const INSTALLER = fileURLToPath(new URL('../bin/create-agent-harness.cjs', import.meta.url));
export const PEERS = fileURLToPath(new URL('peers/node_modules', import.meta.url));
export const SCRATCH = realpathSync(mkdtempSync(join(tmpdir(), 'harness-bench-')));
process.on('exit', () => rmSync(SCRATCH, { recursive: true, force: true }));

export function write(dir, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), typeof content === 'string' ? content : JSON.stringify(content, null, 2));
  }
}

const HOME = join(SCRATCH, 'home');
write(HOME, { '.gitconfig': '[user]\nname = Bench\nemail = bench@example.com\n[gc]\nauto = 0\n' });

/** Built from nothing. That also drops NODE_EXTRA_CA_CERTS, which slows bare Node and so flatters every ratio. */
export const ENV = { PATH: process.env.PATH, HOME, DO_NOT_TRACK: '1', OPENSPEC_TELEMETRY: '0' };

export const git = (cwd, ...args) => execFileSync('git', args, { cwd, env: ENV, stdio: 'ignore' });
export const node = (cwd, args, input = '') =>
  execFileSync(process.execPath, args, { cwd, env: ENV, input, stdio: 'pipe' });
export const harness = (cwd, args, input) => node(cwd, ['.agent-harness/harness.cjs', ...args], input);

export function commit(dir) {
  git(dir, 'add', '-A');
  git(dir, 'commit', '-q', '--allow-empty', '-m', 'change');
}

export function repository(files, dir = mkdtempSync(join(SCRATCH, 'project-'))) {
  write(dir, files);
  git(dir, 'init', '-q', '-b', 'main');
  commit(dir);
  return dir;
}

/** A Next.js app in git, with `packages` workspace members and about `files` source files. */
export function project({ files, packages }) {
  const dir = mkdtempSync(join(SCRATCH, 'project-'));
  const scripts = { lint: 'eslint .', test: 'vitest run', build: 'tsc' };
  write(dir, {
    'package.json': {
      name: 'shop',
      scripts: { ...scripts, dev: 'next dev', build: 'next build' },
      dependencies: { next: '16.0.0' },
      ...(packages > 0 && { workspaces: ['packages/*'] }),
    },
    'package-lock.json': { lockfileVersion: 3 },
    '.gitignore': 'node_modules\n.env\n.omc\n',
    'CLAUDE.md': '# Shop\n\nUse the design tokens.\n',
  });
  for (let index = 0; index < packages; index++) {
    write(dir, { [`packages/p${index}/package.json`]: { name: `p${index}`, scripts } });
  }
  for (let index = 0; index < files; index++) {
    const base = packages > 0 ? `packages/p${index % packages}/src` : 'src';
    const folder = Math.floor(index / Math.max(packages, 1) / 20);
    write(dir, { [`${base}/d${folder}/f${index}.ts`]: `export const value = ${index};\n` });
  }
  return repository({}, dir);
}

export const SIZES = {
  usual: { label: '500 files', files: 500, packages: 0, logBytes: 0, lessons: 20, rounds: 31 },
  tenfold: {
    label: '5,000 files, 20 packages, a 500 KB log',
    files: 5000,
    packages: 20,
    logBytes: 500_000,
    lessons: 200,
    rounds: 21,
  },
  huge: {
    label: '100,000 files, 200 packages, a 5 MB log',
    files: 100_000,
    packages: 200,
    logBytes: 5_000_000,
    lessons: 200,
    rounds: 11,
  },
};
