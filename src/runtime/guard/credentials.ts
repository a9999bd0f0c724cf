import { attempt } from '../../base/attempt.ts';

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
const TOKEN_SHAPE = /^(?:[sr]k[-_]|gh[opsu]_|github_pat_|glpat-|xox[a-z]-|AKIA|AIza|npm_)\S{12,}$/;
const PATH = /^(?:\.{1,2}|~|[a-z]:)[\\/]|^(?:\/[a-z_.-]+){2,}/;
const URL_PARTS = /^[a-z][\w+.:-]{1,30}:\/\/(?:([^:@/]*)(?::(.*))?@)?[^/?]*([^?]*)\??(.*)$/i;
/** `NAME=value`, `name: value` and `"name": "value"`, as in dotenv, YAML, TOML, JSON, INI and XML attributes. */
const PAIR =
  /(?<![\w.-])([\w.-]+)["']?[ \t]*(?:=>|[=:])[ \t]*(?:"((?:[^"\\]|\\.){0,8192})"|'([^']{0,8192})'|((?![{[]\s*(?:["'{[]|$))\S.*))/gm;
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
  if (PASSWORD_NAME.test(name)) return value.length >= (/^\d+$/.test(value) ? 8 : 6);
  if (PUBLIC_NAME.test(name)) return false;
  if (SETTING_NAME.test(name)) return value.length >= 32 && !value.includes('.') && isRandom(value);
  if (isRandom(value) || TOKEN_SHAPE.test(value)) return true;
  // Plain words under a name such as AUTH_STRATEGY are a setting.
  const isSecretName =
    SECRET_NAME.test(name) && (/\d/.test(value) || value.length >= 16 || /(?:token|key)$/i.test(name));
  return isSecretName && value.length >= (/^[\d.]+$/.test(value) ? 14 : 8);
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

/** The names and values in a file's text, whatever its format. */
function pairsIn(text: string): [name: string, value: string][] {
  const pairs = [...text.matchAll(PAIR)].flatMap(([, name = '', double, single, bare = '']): [string, string][] => {
    const value = double ?? single ?? bare.replace(/\s#.*/, '');
    const forms = [...value.split('\n'), ...(double?.includes('\\') ? [double.replace(/\\(["\\/$])/g, '$1')] : [])];
    // A line of XML or of inline YAML holds more pairs after the first.
    const inner = /["']/.test(bare) ? [...bare.matchAll(PAIR)] : [];
    return [
      ...forms.map((form): [string, string] => [name, form.trim()]),
      ...inner.map(([, key = '', a, b]): [string, string] => [key, a ?? b ?? '']),
    ];
  });
  const unnamed = (name: string, pattern: RegExp): [string, string][] =>
    [...text.matchAll(pattern)].map(([, value = '']) => [name, value]);
  return [
    ...pairs,
    ...(/^(?:machine|default)\s/m.test(text) ? unnamed('password', /\bpassword[ \t]+(\S+)/g) : []),
    // A file such as Rails's master.key holds a bare token, and so may an item of a list.
    ...unnamed('value', /^[ \t]*(?:- )?["']?([\w+/.-]{16,}={0,2})["']?[ \t]*$/gm),
    ...unnamed('value', /[[,]\s*"([^\s"]{12,8192})"(?=\s*[\],])/g),
  ];
}

/**
 * The credentials in a secret file's text. Ports, public URLs and ordinary words are left out, and so is a weak
 * password that is also a user's or a database's name, or that the file's `example` shows to all.
 */
export function credentialsIn(text: string, example: string = ''): Credentials {
  const found: Credentials = new Map();
  for (const [, body = ''] of text.matchAll(PRIVATE_KEY)) {
    for (const line of body.split(/\\[rn]|\s/)) if (line.length >= 12) found.set(line, 'PRIVATE_KEY');
  }
  const pairs = pairsIn(text.replace(PEM_BLOCK, ''));
  const names = new Set(pairs.flatMap(([name, value]) => (/(?:user|name|db|database)$/i.test(name) ? value : [])));
  for (const [name, value] of pairs) {
    for (const part of secretParts(name, value)) {
      const isOpen = (names.has(part) || example.includes(part)) && !isRandom(part);
      if (!isOpen && !found.has(part)) found.set(part, name);
    }
  }
  return found;
}
