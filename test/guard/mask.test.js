import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { maskSecrets } from '../../src/runtime/guard/mask.ts';
import { openProject } from '../../src/runtime/project.ts';
import { folder, readJson, tree, write } from '../support/project.js';
import { SECRET } from './events.js';

const masked = (files, text) => maskSecrets(openProject(folder(files)), text);
const MASK = /^\[agent-harness:masked [\w.-]+\]$/;
const KEY_LINE = 'bWFkZS11cCBrZXkgbWF0ZXJpYWwgZm9yIGEgdGVzdCBvbmx5';

test.each([
  ['.env', `API_KEY=${SECRET}`, SECRET],
  ['.env', `export API_KEY = "${SECRET}" # from the dashboard`, SECRET],
  ['.env', `# OLD_KEY=${SECRET}`, SECRET],
  ['.env', `EMPTY=\nAPI_KEY='${SECRET}'`, SECRET],
  ['.env', 'DB_PASSWORD=hunter2', 'hunter2'],
  ['.env', 'DB_PASSWORD="correct horse (battery)"', 'correct horse (battery)'],
  ['.env', 'DB_PASSWORD={curly!pass', '{curly!pass'],
  ['.env', 'SESSION_SECRET=plain_words_only', 'plain_words_only'],
  ['.env', 'STRIPE=made_up_9aB3xY7qLm2Zk8Wd', 'made_up_9aB3xY7qLm2Zk8Wd'],
  ['.env', 'DATABASE_URL=postgres://app:p%40ss-w0rd@db.example.com:5432/app', 'p@ss-w0rd'],
  ['.env', 'HOOK_URL=https://example.com/hooks/a1b2c3d4e5f6a7b8', 'a1b2c3d4e5f6a7b8'],
  ['.env', 'FEED=https://example.com/feed?page=2&token=abcdefgh12', 'abcdefgh12'],
  ['.env', 'DB="Server=db;User Id=app;Password=Tr0ub4dor;"', 'Tr0ub4dor'],
  ['.env', `KEY="-----BEGIN PRIVATE KEY-----\\n${KEY_LINE}\\n-----END PRIVATE KEY-----"`, KEY_LINE],
  ['deep/in/the/tree/prod.env', `TOKEN=${SECRET}`, SECRET],
  ['key.pem', `-----BEGIN RSA PRIVATE KEY-----\n${KEY_LINE}\n-----END RSA PRIVATE KEY-----`, KEY_LINE],
  ['config/master.key', '0f1e2d3c4b5a69788796a5b4c3d2e1f0', '0f1e2d3c4b5a69788796a5b4c3d2e1f0'],
  ['credentials.json', `{"port":1,"web":{"client_secret":"${SECRET}"}}`, SECRET],
  ['credentials.json', `{"keys":["${SECRET}"]}`, SECRET],
  ['secrets.yaml', 'db:\n  password: open-sesame', 'open-sesame'],
  ['.env', 'DB_PW=Winter2024!', 'Winter2024!'],
  ['.env', 'DB_PASSWORD_READONLY=bluewhale', 'bluewhale'],
  ['.env', 'AUTH_CODE=letmein-2024', 'letmein-2024'],
  ['.env', 'ENCRYPTION_KEY=a phrase of plain words', 'a phrase of plain words'],
  ['.env', 'AWS_SECRET=/abc/def9K7MDENGbPxRfiCYzz4', '/abc/def9K7MDENGbPxRfiCYzz4'],
  ['.env', `TOKEN=\`${SECRET}\``, SECRET],
  ['.env', `API_KEYS=other1key2value3,${SECRET}`, SECRET],
  ['.env', `ACCOUNT='{"type":"robot","token":"${SECRET}"}'`, SECRET],
  ['.env', 'DSN=root:open-sesame@tcp(db:3306)/shop', 'open-sesame'],
  ['.env', 'DSN="host=db password=open-sesame dbname=shop"', 'open-sesame'],
  ['secrets.yaml', 'password: |\n  open-sesame\nport: 1', 'open-sesame'],
  ['secrets.yaml', 'db:\n  password: &pw open-sesame', 'open-sesame'],
  ['secrets.yaml', 'db: {user: shop, password: open-sesame, port: 1}', 'open-sesame'],
  ['secrets.yaml', "password: 'it''s open'", "it's open"],
  ['secrets.json', '{"passwords": [\n  "open-sesame"\n]}', 'open-sesame'],
  ['.netrc', 'machine example.com login me password open-sesame', 'open-sesame'],
])('%s holding %j: the value is masked', (file, text, value) => {
  expect(masked({ [file]: `${text}\n` }, value)).toMatch(MASK);
});

test('settings, public values and well-known defaults stay', () => {
  const settings = `PORT=3000
NODE_ENV=development
APP_URL=https://app.example.com/dashboard
AUTH_URL=https://login.example.com/oauth2/authorize
DATABASE_URL=postgres://postgres:postgres@localhost:5432/shop_development
DB_PASSWORD=password
API_KEY=your-api-key-here
MODEL=text-embedding-3-small
BUCKET=shop-uploads-2024-eu-west-1
AUTH_PROVIDER=credentials
AUTH_ENABLED=true
AUTH_STRATEGY=database
POSTGRES_USER=bookshop
POSTGRES_PASSWORD=bookshop
SMTP_PASSWORD=mailhog-dev
BYPASS_CACHE=sometimes
TOKEN_LIFETIME=86400000
TLS_KEY=./certs/server.key
NEXT_PUBLIC_MAPS_KEY=a1b2c3d4e5f6a7b8c9
API_ENDPOINT=a1b2c3d4e5.api.example.com
AUTH_USER_MODEL=accounts.CustomUser
AUTH_COOKIE=next-auth.session-token
SORT_KEY=created_at
PRIVATE_BUCKET=shop-private-uploads
SSL_KEY=certs/server.key
GOOGLE_APPLICATION_CREDENTIALS=service-account.json
PASSWORD_HASHER=argon2id
TOKEN_ENDPOINT=/oauth2/token
PASSWORD_RESET_SUBJECT=Reset your password
MAIL_FROM=orders@example.com
`;
  expect(masked({ '.env': settings, '.env.example': 'SMTP_PASSWORD=mailhog-dev\n' }, settings)).toBe(settings);
  expect(masked({ '.env.example': `API_KEY=${SECRET}\n` }, SECRET)).toBe(SECRET);
});

test.each([
  ['a BOM and CRLF', `\uFEFFAPI_KEY=${SECRET}\r\nA=1\r\n`],
  ['UTF-16', Buffer.from(`\uFEFFAPI_KEY=${SECRET}\r\n`, 'utf16le')],
  ['tabs and no final newline', `\tAPI_KEY\t=\t${SECRET}`],
])('a file saved with %s gives the same mask', (_, content) => {
  expect(masked({ '.env': content }, `key ${SECRET}.`)).toBe('key [agent-harness:masked API_KEY].');
});

test('a value is masked inside JSON, a URL and Base64', () => {
  const value = 'made up/"pass"+word!';
  const forms = [
    JSON.stringify(value),
    encodeURIComponent(value),
    ...['', 'a', 'ab'].map((user) => btoa(user + value)),
  ];
  for (const form of forms) expect(masked({ '.env': `PASSWORD='${value}'` }, form)).toContain('masked PASSWORD');
});

test('a patch to a secret file that is gone is masked, and the patches beside it are not', () => {
  const patch = (file, line) =>
    `diff --git a/${file} b/${file}\n--- a/${file}\n+++ /dev/null\n@@ -1 +0,0 @@\n-${line}\n`;
  const text = masked({}, patch('.env', `API_KEY=${SECRET}`) + patch('a.js', 'token = readToken()'));
  expect(text).not.toContain(SECRET);
  expect(text).toContain('readToken()');
});

describe('between calls', () => {
  test('a changed value, a new file and a new folder all count at once, and no value is stored', () => {
    const root = folder({ '.env': 'A=1\n', 'apps/web/package.json': {} });
    const project = openProject(root);
    expect(maskSecrets(project, SECRET)).toBe(SECRET);
    for (const file of ['.env', 'apps/web/.env.local', 'apps/new/config/.env']) {
      write(root, { [file]: `API_KEY=${SECRET}\n` });
      expect(maskSecrets(project, SECRET)).toMatch(MASK);
      expect(JSON.stringify(tree(join(root, '.agent-harness')))).not.toContain(SECRET);
      rmSync(join(root, file));
    }
  });

  test('a new file deep in a large tree counts as soon as its value is printed', () => {
    const root = folder(Object.fromEntries(Array.from({ length: 120 }, (_, n) => [`lib/${n}/deep/a.js`, ''])));
    const project = openProject(root);
    maskSecrets(project, '');
    // An index from a moment later than every folder's last change.
    const index = '.agent-harness/local/cache/secret-files.own.json';
    write(root, { [index]: { ...readJson(root, index), checkedAt: Date.now() + 60_000 } });
    write(root, { 'lib/99/deep/.env': `API_KEY=${SECRET}\n` });
    expect(maskSecrets(project, SECRET)).toMatch(MASK);
  });

  test('an unreadable file, and an index that is damaged or cannot be written, do not stop the rest', () => {
    const root = folder({ '.env': `API_KEY=${SECRET}\n`, 'big.key': Buffer.alloc(2 ** 21) });
    write(root, { '.agent-harness/local/cache/secret-files.own.json': '{"key":' });
    expect(maskSecrets(openProject(root), SECRET)).toMatch(MASK);
    rmSync(join(root, '.agent-harness/local/cache/secret-files.own.json'));
    mkdirSync(join(root, '.agent-harness/local/cache/secret-files.own.json'));
    expect(maskSecrets(openProject(root), SECRET)).toMatch(MASK);
  });
});
