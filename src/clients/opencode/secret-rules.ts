import type { SecretFiles } from '../../base/secret-files.ts';

/** OpenCode's `*` crosses folders. */
function patterns(glob: string): string[] {
  const name = glob.replace(/^\*\*\//, '');
  return name === glob || name.startsWith('*') ? [name] : [name, `*/${name}`];
}

/** Permission rules that hide the secret files. The last match wins, so the exceptions come last. */
export function opencodeSecretRules({ hidden, allowed }: SecretFiles): Record<string, 'allow' | 'deny'> {
  return Object.fromEntries([
    ...hidden.flatMap(patterns).map((pattern) => [pattern, 'deny']),
    ...allowed.flatMap(patterns).map((pattern) => [pattern, 'allow']),
  ]);
}
