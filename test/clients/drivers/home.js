import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const MODULES = realpathSync(fileURLToPath(new URL('../node_modules', import.meta.url)));
export const CLIENT_BIN = join(MODULES, '.bin');

const homes = [];

/** A throwaway home folder. Codex will not work from one under the system's temporary folder. */
export function newHome() {
  mkdirSync(join(MODULES, '.cache'), { recursive: true });
  const home = mkdtempSync(join(MODULES, '.cache', 'home-'));
  writeHome(home, '.gitconfig', '[user]\nname = Test\nemail = test@example.com\n');
  homes.push(home);
  return home;
}

export function removeHomes() {
  for (const home of homes.splice(0)) rmSync(home, { recursive: true, force: true, maxRetries: 5 });
}

/** Built from nothing, so that the caller's own logins and settings never take part. */
export function homeEnv(home) {
  return { PATH: CLIENT_BIN + delimiter + process.env.PATH, HOME: home, LANG: 'C.UTF-8', NO_PROXY: '127.0.0.1' };
}

export function writeHome(home, path, content) {
  mkdirSync(dirname(join(home, path)), { recursive: true });
  writeFileSync(join(home, path), typeof content === 'string' ? content : JSON.stringify(content));
}

export const readJsonIfAny = (path) => (existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : {});
