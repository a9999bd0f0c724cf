import { attempt } from '../../base/attempt.ts';
import { pairsIn } from './named-values.ts';

/** Values that look like credentials, each with the name that it has in its file. */
export type Credentials = Map<string, string>;

const MIN_LENGTH = 6;
const PASSWORD_NAME = /passw|passphrase|mnemonic|(?:(?<!by|com)pass|pwd?|secrets?)(?:_?\d+|_prod|_dev)?$/i;
const TOKEN_NAME =
  /secret|token|(?<!by|com)pass_|pwd|key(?!board|cloak|word|space)|credential|salt|pepper|signature|(?:sig|auth|authorization|private)$/i;
/** The name's last word says that the value is about a secret, and is none itself. */
const SETTING_NAME =
  /(?:ur[il]|endpoint|route|path|file|dir|name|user|host|domain|region|bucket|type|mode|method|driver|provider|backend|store|manager|hasher|encoder|policy|strategy|prefix|header|field|subject|timeout|expir\w*|ttl|alg\w*|issuer|audience|scopes?|realm)$/i;
const LOOKUP_KEY_NAME = /(?:cache|sort|partition|primary|foreign|storage|routing|project)[_-]?key$/i;
const PUBLIC_NAME = /public|publishable/i;
/** Defaults and placeholders. They also occur in code and docs, where a mask would do harm. */
const WELL_KNOWN =
  /^(?:postgres(?:ql)?|mysql|mariadb|mongo(?:db)?|redis|rabbitmq|minioadmin|docker|admin(?:istrator)?|password|secret|example|default|testing|development|production|localhost|(?:dis|en)abled|required|optional|undefined|change[-_ ]?(?:me|it|this)|your[-_ ].*|x+|\*+|<.*>|\$\{.*\}|\$[A-Z_]+)$/i;
const TOKEN_SHAPE = /^(?:[sr]k[-_]|gh[opsu]_|github_pat_|glpat-|xox[a-z]-|AKIA|AIza|npm_)\S{12,}$/;
const PATH =
  /^(?:\.{1,2}|~|[a-zA-Z]:)[\\/]|^(?:\/[a-z_.-]+\d{0,2}){2,}(?:\/|$)|^[\w./\\-]+\.(?:json|ya?ml|txt|pem|key|crt|p8|p12|pfx|jks)$/;
const HOST = /^(?:[\w.+-]+@)?[a-z\d.-]+\.[a-z]{2,8}(?::\d+)?$/;
/** Go's MySQL driver writes `user:password@tcp(host)`, with no scheme. */
const URL_PARTS = /^(?:[a-z][\w+.:-]{1,30}:\/\/|(?=.*@(?:tcp|unix)\())(?:([^:@/]*)(?::(.*))?@)?[^/?]*([^?]*)\??(.*)$/i;
const PRIVATE_KEY = /PRIVATE KEY(?: BLOCK)?-----([^-]*(?:-(?!-)[^-]*)*)/g;
const PEM_BLOCK = /-----BEGIN [^-]*-----[^-]*(?:-(?!-)[^-]*)*-----END [^-]*-----/g;

/** Machine-made text changes between letters and digits, or between cases, far more often than names do. */
function isRandom(value: string): boolean {
  if (value.length < 12 || /\s/.test(value)) return false;
  return value.split(/[^a-z\d]/i).some((run) => {
    const changes = run.match(/[a-zA-Z](?=\d)|\d(?=[a-zA-Z])/g)?.length ?? 0;
    const humps = run.match(/[a-z](?=[A-Z])/g)?.length ?? 0;
    return run.length >= 8 && (changes >= 3 || (run.length >= 16 && humps * 6 > run.length));
  });
}

function isCredential(name: string, value: string): boolean {
  if (WELL_KNOWN.test(value) || PATH.test(value)) return false;
  if (SETTING_NAME.test(name)) return value.length >= 32 && !value.includes('.') && isRandom(value);
  if (PASSWORD_NAME.test(name)) return value.length >= (/^\d+$/.test(value) ? 8 : MIN_LENGTH);
  if (PUBLIC_NAME.test(name) || (value.includes('.') && HOST.test(value) && !TOKEN_NAME.test(name))) return false;
  if (isRandom(value) || TOKEN_SHAPE.test(value)) return true;
  const isPlainWord =
    !/\d/.test(value) && (LOOKUP_KEY_NAME.test(name) || (value.length < 16 && !/(?:token|key)$/i.test(name)));
  const isSecretName = TOKEN_NAME.test(name) || (/auth|private/i.test(name) && /\d/.test(value));
  return isSecretName && !isPlainWord && value.length >= (/^[\d.]+$/.test(value) ? 14 : 8);
}

/** The parts of a value to hide: all of a token, but only the password of a URL or a connection string. */
function secretParts(name: string, value: string): string[] {
  // This runs after every tool call, and compiling a pattern costs more than the tests that spare it.
  if (value.length < MIN_LENGTH) return [];
  const url = (value.includes('://') || value.includes('@')) && URL_PARTS.exec(value);
  const inPairs = (text: string, separator: RegExp): string[] =>
    text.split(separator).flatMap((pair) => {
      const [key = '', part = ''] = pair.split(/=(.*)/s, 2);
      return (PASSWORD_NAME.test(key) || TOKEN_NAME.test(key)) && isCredential(key, part.trim()) ? [part.trim()] : [];
    });
  if (!url) {
    if (value.includes(';') && /^[\w ]+=[^;=]+;[\w ]+=/.test(value)) return inPairs(value, /;/);
    if (value.includes(' ') && /^\w+=\S+ \w+=/.test(value) && !PASSWORD_NAME.test(name)) return inPairs(value, / /);
    if (!isCredential(name, value)) return [];
    if (!/[ ,:;]/.test(value)) return [value];
    // A program takes apart `Bearer token`, `user:password` and a list of keys.
    const isSecretPiece = (piece: string): boolean =>
      isRandom(piece) || (/\d/.test(piece) && isCredential(name, piece));
    return [value, value.replace(/^(?:bearer|basic) |[;,]$/i, ''), ...value.split(/[,:]/).filter(isSecretPiece)];
  }
  const [, user = '', password = '', path = '', query = ''] = url;
  const tokens = PUBLIC_NAME.test(name) ? [] : [user, ...path.split('/')].filter(isRandom);
  return [
    ...(isCredential('password', password) ? [password, attempt(() => decodeURIComponent(password)) ?? password] : []),
    ...tokens.filter((token) => token.length >= 24 || /hook|dsn|secret|token/i.test(name)),
    ...inPairs(query, /[;&]/),
  ];
}

/**
 * The credentials in a secret file's text. Ports, public URLs and ordinary words are left out, and so is a weak
 * password that is also a user's or a database's name, or that the file's `example` shows to all.
 */
export function credentialsIn(text: string, example: string = ''): Credentials {
  const found: Credentials = new Map();
  const hasPem = text.includes('-----');
  for (const [, body = ''] of hasPem ? text.matchAll(PRIVATE_KEY) : []) {
    for (const line of body.split(/\\[rn]|\s/)) if (line.length >= 12) found.set(line, 'PRIVATE_KEY');
  }
  const pairs = pairsIn(hasPem ? text.replace(PEM_BLOCK, '') : text);
  const names = new Set(pairs.flatMap(([name, value]) => (/(?:user|name|db|database)$/i.test(name) ? value : [])));
  for (const [name, value] of pairs) {
    for (const part of secretParts(name, value)) {
      const isOpen = (names.has(part) || example.includes(part)) && !isRandom(part);
      if (!isOpen && !found.has(part)) found.set(part, name);
    }
  }
  return found;
}
