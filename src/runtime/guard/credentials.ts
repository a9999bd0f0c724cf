import { attempt } from './attempt.ts';

/** Values that look like credentials, each with the name that it has in its file. */
export type Credentials = Map<string, string>;

const SECRET_NAME =
  /secret|token|(?<!by|com)pass|pwd|key(?!board|cloak|word|space)|credential|auth|private|salt|pepper|signature|sig$/i;
const PASSWORD_NAME = /(?<!by|com)pass(?:word|wd|phrase)?$|pwd$|secret$/i;
const SETTING_NAME =
  /(?:ur[il]|path|file|dir|name|user|host|domain|type|mode|method|driver|provider|prefix|header|expir\w*|ttl|region|alg\w*|issuer|audience|scopes?|realm|author)$/i;
const PUBLIC_NAME = /public|publishable/i;
/** Defaults and placeholders. They also occur in code and docs, where a mask would do harm. */
const WELL_KNOWN =
  /^(?:postgres(?:ql)?|mysql|mariadb|mongo(?:db)?|redis|rabbitmq|minioadmin|docker|admin(?:istrator)?|password|secret|example|default|testing|development|production|localhost|(?:dis|en)abled|required|optional|undefined|change[-_ ]?(?:me|it|this)|your[-_ ].*|x+|\*+|<.*>|\$\{.*\}|\$[A-Z_]+)$/i;
const PATH = /^(?:\.{1,2}|~|[a-z]:)[\\/]|^(?:\/[a-z_.-]+){2,}/;
const URL_PARTS = /^[a-z][\w+.:-]{1,30}:\/\/(?:([^:@/]*)(?::(.*))?@)?[^/?]*([^?]*)\??(.*)$/i;
/** `NAME=value`, `name: value` and `"name": "value"`, as in dotenv, YAML, TOML, JSON, INI and XML attributes. */
const PAIR =
  /(?<![\w.-])([\w.-]+)["']?[ \t]*(?:=>|[=:])[ \t]*(?:"((?:[^"\\]|\\.){0,8192})"|'([^']{0,8192})'|((?![{[]\s*(?:["'{[]|$))\S.*))/gm;
const PRIVATE_KEY = /PRIVATE KEY(?: BLOCK)?-----([^-]*(?:-(?!-)[^-]*)*)/g;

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
  if (PASSWORD_NAME.test(name)) return value.length >= (/^\d+$/.test(value) ? 8 : 6);
  if (PUBLIC_NAME.test(name)) return false;
  if (SETTING_NAME.test(name)) return value.length >= 32 && !value.includes('.') && isRandom(value);
  return isRandom(value) || (SECRET_NAME.test(name) && value.length >= (/^[\d.]+$/.test(value) ? 14 : 8));
}

/** The parts of a value to hide: all of a token, but only the password of a URL or a connection string. */
function secretParts(name: string, value: string): string[] {
  const url = URL_PARTS.exec(value);
  const inPairs = (text: string): string[] =>
    text.split(/[;&]/).flatMap((pair) => {
      const [key = '', part = ''] = pair.split(/=(.*)/s, 2);
      return SECRET_NAME.test(key) && isCredential(key, part.trim()) ? [part.trim()] : [];
    });
  if (!url) {
    if (/^[\w ]+=[^;=]+;[\w ]+=/.test(value)) return inPairs(value);
    return isCredential(name, value) ? [value, value.replace(/^(?:bearer|basic) /i, '')] : [];
  }
  const [, user = '', password = '', path = '', query = ''] = url;
  const tokens = PUBLIC_NAME.test(name) ? [] : [user, ...path.split('/')].filter(isRandom);
  return [
    ...(isCredential('password', password) ? [password, attempt(() => decodeURIComponent(password)) ?? password] : []),
    ...tokens.filter((token) => token.length >= 24 || /hook|dsn|secret|token/i.test(name)),
    ...inPairs(query),
  ];
}

/** The credentials in a secret file's text. Ports, public URLs and ordinary words are left out. */
export function credentialsIn(text: string, found: Credentials = new Map()): Credentials {
  const add = (name: string, value: string): void => {
    for (const part of secretParts(name, value)) if (!found.has(part)) found.set(part, name);
  };
  for (const [, body = ''] of text.matchAll(PRIVATE_KEY)) {
    for (const line of body.split(/\\[rn]|\s/)) if (line.length >= 12) found.set(line, 'PRIVATE_KEY');
  }
  const pairs = text.replace(/-----BEGIN [^-]*-----[^-]*(?:-(?!-)[^-]*)*-----END [^-]*-----/g, '');
  for (const [, name = '', double, single, bare] of pairs.matchAll(PAIR)) {
    const value = double ?? single ?? (bare as string).replace(/\s#.*/, '').trim();
    for (const line of value.split('\n')) add(name, line.trim());
    if (double?.includes('\\')) add(name, double.replace(/\\(["\\/$])/g, '$1'));
    // A line that is commented out, or one of JSON, may hold more pairs after the first.
    if (bare && /["']/.test(bare)) for (const [, key = '', a, b] of bare.matchAll(PAIR)) add(key, a ?? b ?? '');
  }
  for (const [, password = ''] of pairs.matchAll(/(?:^|\s)password[ \t]+([^\s=:]\S*)/g)) {
    if (/^\s*(?:machine|default)\b/m.test(pairs)) add('password', password);
  }
  // A file such as Rails's master.key, or an item of a YAML list or block, holds a bare token.
  for (const [, token = ''] of pairs.matchAll(/^[ \t-]*["']?([\w+/.-]{16,}={0,2})["']?,?[ \t]*$/gm))
    add('value', token);
  for (const [, token = ''] of pairs.matchAll(/[[,]\s*"([^\s"]{12,8192})"(?=\s*[\],])/g)) add('value', token);
  return found;
}
