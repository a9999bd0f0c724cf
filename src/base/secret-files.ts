import { cleanGlob, globMatcher } from './globs.ts';

/** Globs from the project's root. They use only `*` and `**`, which every client's rules understand. */
export interface SecretFiles {
  hidden: string[];
  /** Exceptions to `hidden`. */
  allowed: string[];
}

const DATA_FORMATS = ['json', 'yaml', 'yml', 'toml'];
const PLACEHOLDER_WORDS = ['example', 'sample', 'template'];

const HIDDEN = [
  ...['.env', '.env.*', '*.env'],
  ...['*.pem', '*.key', '*.p12', '*.pfx', '*.jks', '*.keystore'],
  ...['id_rsa', 'id_dsa', 'id_ecdsa', 'id_ed25519', '.netrc', '_netrc'],
  ...DATA_FORMATS.flatMap((format) => [`*credentials.${format}`, `*secrets.${format}`]),
  ...['secret.json', 'secret.yaml', 'secret.yml', 'client_secret*.json', 'secrets.*.json', 'credentials.*.json'],
];

const ALLOWED = PLACEHOLDER_WORDS.flatMap((word) => [
  `.env*.${word}`,
  `.env.${word}.*`,
  `*${word}.env`,
  `*.${word}.json`,
]);

/** As in .gitignore, a pattern without a slash applies at every depth. */
function anchored(pattern: string): string {
  return /[\\/]./.test(pattern) ? cleanGlob(pattern) : `**/${cleanGlob(pattern)}`;
}

/** The one list of secret files, extended by presets and the config, and narrowed by the config. */
export function secretFiles(added: readonly string[], allowed: readonly string[]): SecretFiles {
  const exceptions = new Set([...ALLOWED, ...allowed].map(anchored));
  const hidden = new Set([...HIDDEN, ...added].map(anchored));
  return { hidden: [...hidden].filter((glob) => !exceptions.has(glob)), allowed: [...exceptions] };
}

/** Takes a path with forward slashes, from the project's root. Letter case is ignored, as in Claude Code's rules. */
export function secretMatcher({ hidden, allowed }: SecretFiles): (path: string) => boolean {
  const isHidden = globMatcher(hidden, true);
  const isAllowed = globMatcher(allowed, true);
  return (path) => {
    // A folder named .env is a Python virtual environment.
    const file = path.replace(/(?<=^|\/)\.env(?=\/)/gi, 'env');
    return isHidden(file) && !isAllowed(file);
  };
}
