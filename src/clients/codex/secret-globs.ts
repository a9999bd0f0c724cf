import { globMatcher } from '../../base/globs.ts';
import type { SecretFiles } from '../../base/secret-files.ts';

// Nothing reopens a file that a deny glob matches, so exceptions are cut out of the globs themselves.
const NARROWED: Record<string, string[]> = {
  // All but .env.example, .env.sample and .env.template. The plain names hold when a wider glob has to go.
  '**/.env.*': ['[!est]*', 'e[!x]*', 's[!a]*', 't[!e]*', 'te[!m]*', 'local', '*.local', 'production'].map(
    (ending) => `**/.env.${ending}`,
  ),
  // All but certificate bundles such as the cacert.pem in every Python environment, without which TLS fails.
  '**/*.pem': ['**/*[!t].pem', '**/*[!r]t.pem'],
};

function matcher(glob: string): (path: string) => boolean {
  if (!glob.includes('[!')) return globMatcher([glob], false);
  const name = glob.slice('**/'.length).replaceAll('.', '\\.').replaceAll('*', '[^/]*').replaceAll('[!', '[^');
  const pattern = new RegExp(`(?:^|/)${name}$`);
  return (path) => pattern.test(path);
}

/**
 * What Codex's sandbox denies. It binds builds and tests too, so a glob that would catch a tracked file or one that
 * the config allows is left to the hooks.
 */
export function codexDeniedGlobs({ hidden, allowed }: SecretFiles, tracked: string[]): string[] {
  const named = allowed.map((glob) => glob.replace(/^\*\*\//, '')).filter((path) => !path.includes('*'));
  const readable = [...tracked, ...named];
  return hidden.flatMap((glob) => NARROWED[glob] ?? [glob]).filter((glob) => !readable.some(matcher(glob)));
}
