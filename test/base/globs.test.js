import { expect, test } from 'vitest';
import { globMatcher } from '../../src/base/globs.ts';
import { secretFiles, secretMatcher } from '../../src/base/secret-files.ts';
import { codexDeniedGlobs } from '../../src/clients/codex/secret-globs.ts';

test.each([
  ['app/(shop)/[id]/**', 'app/(shop)/[id]/page.tsx', true],
  ['app/(shop)/[id]/**', 'app/shop/i/page.tsx', false],
  ['src', 'src/deep/a.ts', true],
  ['src', 'src2/a.ts', false],
  ['.\\src\\', 'src/a.ts', true],
  ['src/*', 'src/deep/a.ts', false],
  ['src/**/*.{ts,tsx}', 'src/a.tsx', true],
  ['src/**/*.{ts,tsx}', 'src/deep/a.js', false],
  ['**/*.ts', '.hidden/a.ts', true],
  ['**/test/**', 'a/test/b/c.js', true],
  ['.', 'any/thing', true],
  ['a+b.txt', 'aab.txt', false],
  ['문서/**', '문서/a.md'.normalize('NFD'), true],
])('%s on %s is %s', (glob, path, expected) => {
  expect(globMatcher([glob], false)(path)).toBe(expected);
});

test('letter case counts only where the file system tells cases apart', () => {
  expect(globMatcher(['Src/**'], true)('src/a.ts')).toBe(true);
  expect(globMatcher(['Src/**'], false)('src/a.ts')).toBe(false);
});

const HIDDEN = [
  '.env',
  'apps/web/.env.local',
  '.ENV',
  'prod.env',
  'certs/a.pem',
  'id_rsa',
  'credentials.json',
  'k8s/secrets.yaml',
];
const USABLE = [
  '.env.example',
  '.env.local.sample',
  'example.env',
  'src/environment.ts',
  'src/secretManager.ts',
  'docs/secrets/howto.md',
  'src/credentials-form.tsx',
  'id_rsa.pub',
  'appsettings.Development.json',
];

test('secret files are hidden, and their look-alikes are not', () => {
  const isSecret = secretMatcher(secretFiles([], []));
  expect([...HIDDEN, ...USABLE].filter(isSecret)).toEqual(HIDDEN);
});

test('the config extends and narrows the list', () => {
  const isSecret = secretMatcher(secretFiles(['vault/', 'config/master.txt'], ['test/cert.pem', '.env']));
  const paths = ['a/vault/b.txt', 'config/master.txt', 'a/config/master.txt', 'test/cert.pem', 'cert.pem', '.env'];
  expect(paths.filter(isSecret)).toEqual(['a/vault/b.txt', 'config/master.txt', 'cert.pem']);
});

test("Codex's sandbox leaves tracked files readable, and still denies their neighbours", () => {
  const globs = codexDeniedGlobs(secretFiles([], []), ['test/server.pfx', '.env.development']);
  expect(globs).not.toContain('**/*.pfx');
  expect(globs).not.toContain('**/.env.[!est]*');
  expect(globs).toEqual(expect.arrayContaining(['**/.env', '**/.env.local', '**/*.key']));
});
