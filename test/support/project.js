// Real folders and the built programs, for every test.
import { execFileSync, spawnSync } from 'node:child_process';
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll } from 'vitest';

export const CHECKOUT = fileURLToPath(new URL('../..', import.meta.url));
export const INSTALLER = join(CHECKOUT, 'bin', 'create-agent-harness.cjs');

const scratch = realpathSync.native(mkdtempSync(join(tmpdir(), 'harness-test-')));
afterAll(() => rmSync(scratch, { recursive: true, force: true, maxRetries: 3 }));

/** A new folder that goes when the test file ends. `files` maps paths to text, bytes, or objects written as JSON. */
export function folder(files = {}, name = 'project') {
  const dir = join(mkdtempSync(join(scratch, 'case-')), name);
  mkdirSync(dir);
  write(dir, files);
  return dir;
}

const home = folder({ '.gitconfig': '[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n' });

/** Built from nothing, so that the caller's own clients, keys and git settings never take part. */
export const ENV = {
  PATH: process.env.PATH,
  HOME: home,
  GIT_CONFIG_NOSYSTEM: '1',
  ...(process.platform === 'win32' && {
    USERPROFILE: home,
    SystemRoot: process.env.SystemRoot,
    ComSpec: process.env.ComSpec,
    PATHEXT: process.env.PATHEXT,
  }),
};

export function write(dir, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    const isRaw = typeof content === 'string' || Buffer.isBuffer(content);
    writeFileSync(join(dir, path), isRaw ? content : `${JSON.stringify(content, null, 2)}\n`);
  }
}

export const read = (dir, path) => readFileSync(join(dir, path), 'utf8');
export const readJson = (dir, path) => JSON.parse(read(dir, path).replace(/^\uFEFF/, ''));

/** Every file, link and folder outside .git, for comparing trees byte by byte. */
export function tree(dir, from = dir) {
  const entries = readdirSync(from, { withFileTypes: true }).filter(({ name }) => name !== '.git');
  const parts = entries.map((entry) => {
    const path = join(from, entry.name);
    const key = relative(dir, path).replaceAll(sep, '/');
    if (entry.isDirectory()) return { [`${key}/`]: '', ...tree(dir, path) };
    return { [key]: entry.isSymbolicLink() ? `-> ${readlinkSync(path)}` : readFileSync(path, 'latin1') };
  });
  return Object.assign({}, ...parts);
}

export const git = (cwd, ...args) =>
  execFileSync('git', args, { cwd, env: ENV, encoding: 'utf8', stdio: 'pipe' }).trim();

export function commit(dir, message = 'change') {
  git(dir, 'add', '-A');
  git(dir, 'commit', '-q', '--allow-empty', '-m', message);
}

/** A git repository on `main` with these files committed. */
export function repository(files = {}, name = undefined) {
  const dir = folder(files, name);
  git(dir, 'init', '-q');
  commit(dir, 'start');
  return dir;
}

/** Gives the repository a bare `origin` on disk that holds its `main`, and returns that folder. */
export function addOrigin(dir) {
  const origin = folder({}, 'origin.git');
  git(origin, 'init', '-q', '--bare');
  git(dir, 'remote', 'add', 'origin', origin);
  git(dir, 'push', '-q', '-u', 'origin', 'main');
  return origin;
}

export function node(cwd, args, { input = '', env = {} } = {}) {
  const options = { cwd, input, env: { ...ENV, ...env }, encoding: 'utf8', maxBuffer: 2 ** 28 };
  const { status, stdout, stderr } = spawnSync(process.execPath, args, options);
  return { code: status, stdout, stderr, output: stdout + stderr };
}

export const installer = (dir, args = [], options = {}) => node(dir, [INSTALLER, ...args], options);

/** Runs the project's runtime; `options.cwd` starts it in another folder. */
export const harness = (dir, args, options = {}) =>
  node(options.cwd ?? dir, [join(dir, '.agent-harness', 'harness.cjs'), ...args], options);

/** Sends one event to the project's hook, as `client` would, and returns its parsed reply too. */
export function hook(dir, client, event, options = {}) {
  const input = JSON.stringify({ session_id: 'session-1', cwd: dir, ...event });
  const run = node(event.cwd ?? dir, [join(dir, '.agent-harness', 'hook.cjs'), client], { ...options, input });
  return { ...run, reply: run.stdout.trim() ? JSON.parse(run.stdout) : {} };
}

/** A repository with the harness installed and committed. */
export function installed(files = {}, flags = []) {
  const dir = repository(files);
  const { code, output } = installer(dir, ['--yes', ...flags]);
  if (code !== 0) throw new Error(`The install exited ${code}: ${output}`);
  commit(dir, 'install the harness');
  return dir;
}

/** Merges settings into the project's config. */
export function configure(dir, settings) {
  write(dir, { '.agent-harness/config.json': { ...readJson(dir, '.agent-harness/config.json'), ...settings } });
}
