import type { SecretFiles } from '../../base/secret-files.ts';

/** Permission rules that hide the secret files. An exception only works after the rule that it narrows. */
export function claudeDenyRules({ hidden, allowed }: SecretFiles): string[] {
  const patterns = [
    ...hidden.map((glob) => (glob.startsWith('**/') ? glob : `/${glob}`)),
    ...allowed.map((glob) => `!${glob}`),
    '!**/.env/', // a Python virtual environment
  ];
  return ['Read', 'Edit'].flatMap((tool) => patterns.map((pattern) => `${tool}(${pattern})`));
}
