// The main job as a user starts it: through npx, outside this checkout.
import { execSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { CHECKOUT, commit, folder, git, harness, repository } from '../support/project.js';
import { run } from './runs.js';

const SOURCES = ['bin', 'scripts', 'src', 'templates', '.gitignore', 'LICENSE', 'package.json', 'package-lock.json'];

// Packing rebuilds dist/, which the other test files are running, so a copy is packed.
function copyOfSources() {
  const dir = folder({}, 'sources');
  for (const name of SOURCES) cpSync(join(CHECKOUT, name), join(dir, name), { recursive: true });
  return dir;
}

// With the caller's environment: a git install fetches the build's dependencies, from npm's cache where it can.
const shell = (cwd, command) => execSync(command, { cwd, encoding: 'utf8', stdio: 'pipe' });

function expectWorkingInstall(spec) {
  const dir = repository({ 'package.json': { name: 'shop', scripts: { test: 'node -e 0' } } });
  expect(shell(dir, `npx --yes --prefer-offline "${spec}" --yes`)).toContain('Installed for shop');
  expect(existsSync(join(dir, 'node_modules'))).toBe(false);
  expect(harness(dir, ['verify'])).toMatchObject({ code: 0, output: expect.stringContaining('npm test') });
  expect(run(dir, ['remove']).kept).toEqual([]);
  expect(git(dir, 'status', '--porcelain', '--ignored')).toBe('');
}

test('it installs from a packed tarball', () => {
  const [sources, out] = [copyOfSources(), folder()];
  symlinkSync(join(CHECKOUT, 'node_modules'), join(sources, 'node_modules'), 'junction');
  shell(sources, `npm pack --pack-destination "${out}"`);
  expectWorkingInstall(`file:${join(out, readdirSync(out)[0])}`);
});

test('it installs from a git URL', { timeout: 400_000 }, () => {
  const sources = copyOfSources();
  git(sources, 'init', '-q');
  commit(sources);
  expectWorkingInstall(`git+${pathToFileURL(sources)}`);
});
