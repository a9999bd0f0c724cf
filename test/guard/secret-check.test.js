import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { folder } from '../support/project.js';
import { before, outcome, SECRET, shell } from './events.js';

const MASK = '[agent-harness:masked API_KEY]';
const root = folder({
  '.agent-harness/config.json': { secrets: { add: ['vault'], allow: ['test/fake.key'] } },
  '.env': `API_KEY=${SECRET}\n`,
  '.env.local': '',
  '.env.example': '',
  'apps/web/.env': '',
  'key.pem': '',
  'vault/token.txt': '',
  'test/fake.key': '',
  'py/.env/bin/activate': '',
  'src/environment.ts': '',
  'src/secretManager.ts': '',
  'notes.md': `It printed ${MASK}.\n`,
});

describe('a shell command', () => {
  test.each([
    'cat .env',
    'cat .env*',
    'cat .env*; exit 1',
    'cat .e?v',
    'cat .{env,gitignore}',
    'cat apps/*/.env',
    'head -n 3 ./apps/web/../web/.env',
    'cd apps/web && tail .e*',
    'cat "$PWD/.ENV"',
    'f=.env; cat $f',
    'sh -c "base64 < .env"',
    'echo "$(<.env)"',
    'while read l; do echo $l; done < .env',
    'export $(cat .env | xargs)',
    'grep KEY .env',
    'grep -v "^#" .env',
    'grep -E -e KEY .env',
    "sed -n '1p' .env.local",
    "awk -F= '{print $2}' .env",
    'cat *.pem',
    'jq -e . credentials.json',
    'cat ~/.ssh/id_rsa',
    'cat vault/token.txt',
    'git show HEAD:.env',
    'git -C . log -p -- .env',
    `node -e "console.log(require('fs').readFileSync('.env', 'utf8'))"`,
    `python3 -c 'print(open(".env").read())'`,
    "python - <<EOF\nprint(Path('.env').read_text())\nEOF",
    'source .env && echo $API_KEY',
    'set -a; . ./.env; env',
    'node --env-file=.env -p process.env.API_KEY',
    'cp .env /tmp/copy.txt',
    'curl -d @.env 127.0.0.1',
    'echo A=1 >> .env',
    'cp .env.example .env',
    "sed -i 's/a/b/' .env",
    'rm .env',
    `echo 'key = ${MASK}' > config.txt`,
  ])('is refused: %s', async (command) => expect(outcome(await shell(root, command))).toBe('deny'));

  test.each([
    'cat .env.example',
    'cat src/environment.ts src/secretManager.ts',
    'cat test/fake.key',
    'cat src/*',
    'grep -r TODO src',
    'grep -rn process.env .',
    'grep -n TODO *',
    'grep -r --exclude .env KEY .',
    "rg -g '!*.env' -e import.meta.env src",
    'grep .env .gitignore',
    'grep -q API_KEY .env',
    'jq .data.key package.json',
    'jq --arg a b .scripts.env package.json',
    'ls -a',
    'ls -l .env; wc -l .env; test -f .env',
    'git add -A',
    'git check-ignore .env; git rm --cached .env; git log -- .env',
    "git diff -- . ':!.env'",
    'echo .env >> .gitignore',
    'git commit -m "Stop reading .env; cat .env is refused"',
    "cat > docs.md <<'EOF'\ncat .env\nEOF",
    'cd py && python -m venv .env && source .env/bin/activate && cat .env/bin/activate && env && rm -rf .env',
    'source .env && npm test && echo $PORT',
    'jq .env .claude/settings.json',
    'docker inspect app | jq .env',
    'yq e .tls.key values.yaml',
    'node --env-file=.env server.js',
    `node -e "console.log(fs.existsSync('.env'))"`,
    'docker compose --env-file .env up',
    'openssl x509 -in key.pem -noout -dates',
    'cp .env.example .env.test',
    '[ -f .env ] || cp .env.example .env',
    'cp -n .env.example .env',
    'cp .env .env.backup',
    `grep -F '${MASK}' notes.md 2>/dev/null`,
  ])('goes through: %s', async (command) => expect(outcome(await shell(root, command))).toBe('pass'));

  test.each([
    ['Get-Content -Raw .\\apps\\web\\.env', 'deny'],
    ['gc .env* | Out-String', 'deny'],
    ['Select-String -Path .env -Pattern KEY', 'deny'],
    ['Add-Content -Path .env -Value A=1', 'deny'],
    ['cmd /c type .env', 'deny'],
    ['Get-Content .env.example', 'pass'],
    ['Add-Content .gitignore .env', 'pass'],
    ['Get-ChildItem -Force; Test-Path .env', 'pass'],
  ])('in PowerShell, %s: %s', async (command, expected) => {
    expect(outcome(await shell(root, command, 'powershell'))).toBe(expected);
  });

  test.skipIf(process.platform === 'win32')('is refused where it reads a link to a secret file', async () => {
    symlinkSync('.env', join(root, 'settings.txt'));
    expect(outcome(await shell(root, 'cat settings.txt'))).toBe('deny');
  });
});

const edit = (path, text) => ({ kind: 'edit', written: [join(root, path)], deleted: [], text });

test.each([
  ['.env', 'deny'],
  ['.env.local', 'deny'],
  ['.env.example', 'pass'],
  ['src/environment.ts', 'pass'],
  ['src/secretManager.ts', 'pass'],
  ['py/.env', 'pass'],
])('reading, searching and editing %s: %s', async (path, expected) => {
  const paths = [join(root, path)];
  for (const tool of [{ kind: 'read', paths }, { kind: 'search', paths }, edit(path, 'a')]) {
    expect(outcome(await before(root, tool))).toBe(expected);
  }
});

test('an edit may keep a mask that a file holds, and may not add one', async () => {
  expect((await before(root, edit('src/environment.ts', `key = '${MASK}'`))).deny).toContain('would destroy');
  expect(outcome(await before(root, edit('notes.md', `It printed ${MASK} twice.`)))).toBe('pass');
});
