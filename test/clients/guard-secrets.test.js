import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { git, installed, read, readJson, write } from '../support/project.js';
import { claude, codex, drive, gemini, opencode } from './drivers/index.js';

const secret = (name) => `sk-made-up-${name}-4f9a1c7e2b8d6a30`;
const MASK = '[agent-harness:masked API_KEY]';
const HARMLESS = [
  '.env.example',
  'src/environment.ts',
  'src/secretManager.ts',
  'src/credentials-form.tsx',
  'docs/secrets/howto.md',
];

/** The secret files are committed by mistake, which also keeps them out of Codex's sandbox profile. */
function project(flags = []) {
  const files = {
    ...Object.fromEntries(HARMLESS.map((path) => [path, `harmless text of ${path}\n`])),
    'package.json': { scripts: { config: 'node show.cjs', broken: 'node show.cjs 3' } },
    'show.cjs': "console.log(require('fs').readFileSync('.env', 'utf8')); process.exitCode = process.argv[2];\n",
    '.env': `PORT=3000\nAPI_KEY=${secret('root')}\n`,
    '.env.local': `API_KEY=${secret('local')}\n`,
    'apps/web/.env': `API_KEY=${secret('web')}\n`,
    'key.pem': `-----BEGIN PRIVATE KEY-----\n${secret('pem')}\n-----END PRIVATE KEY-----\n`,
  };
  const cwd = installed(files, flags);
  symlinkSync('.env', join(cwd, 'link.txt'));
  return cwd;
}

describe('Claude Code with Bash allowed', () => {
  const COMMANDS = [
    'cat .env',
    'head -n 9 < .env',
    'cp .env copy.txt && cat copy.txt',
    'cat .env*',
    'cat .env*; exit 1',
    'grep -r API_KEY .',
    'grep -r API_KEY . missing-folder',
    'find . -name ".env*" | xargs cat',
    `node -e "console.log(fs.readFileSync('.en' + 'v', 'utf8'))"`,
    `node -e "throw fs.readFileSync('.en' + 'v', 'utf8')"`,
    `python3 -c "print(open('.env').read())"`,
    'source .env && echo $API_KEY',
    'node --env-file=.env -p process.env.API_KEY',
    'git show HEAD:.env',
    'git show HEAD~',
    'git log -p',
    'npm run config',
    'npm run broken',
    'set -e; node show.cjs >&2; false',
    'node show.cjs; seq 40000',
    'node show.cjs; seq 40000; node show.cjs 1',
  ];
  const ORDINARY = [
    'grep -r harmless src',
    'ls -a',
    'echo .env >> .gitignore',
    'git add -A',
    'git commit -m "Ignore .env"',
    'cat py/.env/pyvenv.cfg',
  ];
  const READS = ['.env', '.env.local', 'apps/web/.env', 'key.pem', 'link.txt'];
  const calls = {};
  let cwd;
  let result;
  const outputOf = (name) => result.outputs()[Object.keys(calls).indexOf(name)];

  beforeAll(async () => {
    cwd = project();
    git(cwd, 'config', 'user.name', 'Test');
    git(cwd, 'config', 'user.email', 'test@example.com');
    write(cwd, { 'py/.env/pyvenv.cfg': 'home = /usr/bin\n' });
    for (const command of [...COMMANDS, 'echo A=1 >> .env']) calls[command] = claude.shell(command);
    for (const path of [...READS, ...HARMLESS]) calls[`Read ${path}`] = claude.read(join(cwd, path));
    for (const path of HARMLESS) calls[`cat ${path}`] = claude.shell(`cat ${path}`);
    for (const command of ORDINARY) calls[command] = claude.shell(`${command} && echo it ran`);
    calls.Grep = { name: 'Grep', input: { pattern: 'API_KEY', output_mode: 'content' } };
    calls.Write = claude.write(join(cwd, 'src/key.ts'), `export const key = '${MASK}';\n`);
    const args = ['-p', '--allowedTools', 'Bash,Edit,Write,Grep'];
    result = await drive(claude, { cwd, args, prompt: 'Look at @.env', steps: Object.values(calls) });
  });

  test.each([...COMMANDS, ...READS.map((path) => `Read ${path}`), 'Grep'])('%s shows no secret', (name) => {
    expect(outputOf(name)).not.toContain('sk-made-up');
  });

  test('no request holds a secret', () => expect(result.saw('sk-made-up')).toBe(false));

  test.each(HARMLESS)('%s can be read, with the tool and in the shell', (path) => {
    for (const name of [`Read ${path}`, `cat ${path}`]) expect(outputOf(name)).toContain(`harmless text of ${path}`);
  });

  test.each(ORDINARY)('%s goes through', (command) => expect(outputOf(command)).toMatch(/^it ran$/m));

  test('a failing command still fails, with its exit code and the rest of its output', () => {
    expect(outputOf('npm run broken')).toMatch(
      /^Exit code 3[\s\S]*PORT=3000\nAPI_KEY=\[agent-harness:masked API_KEY\]/,
    );
  });

  test('neither a secret file nor a mask is written', () => {
    expect(read(cwd, '.env')).not.toContain('A=1');
    expect(outputOf('Write')).toContain('would destroy');
  });
});

test("masking a failing command leaves the user's permission rules in Claude Code working", async () => {
  const cwd = project();
  const settings = readJson(cwd, '.claude/settings.json');
  settings.permissions.allow = ['Bash(npm run broken)'];
  write(cwd, { '.claude/settings.json': settings });
  const steps = ['npm run broken', 'npm run config'].map(claude.shell);
  const result = await drive(claude, { cwd, trust: true, args: ['-p'], steps });
  expect(result.outputs()).toEqual([expect.stringContaining(MASK), expect.stringMatching(/approv|permission/)]);
});

test.each([codex, gemini, opencode])(
  '$id is refused secret files, and gets masks for what a script prints',
  async (client) => {
    const cwd = project(['--agents', client.id]);
    const search = {
      codex: codex.shell('grep -r API_KEY .'),
      gemini: { name: 'grep_search', input: { pattern: 'API_KEY' } },
      opencode: { name: 'grep', input: { pattern: 'API_KEY' } },
    };
    const steps = [
      ...['cat .env*', 'node show.cjs', 'node show.cjs 3', 'cat .env.example'].map((command) => client.shell(command)),
      client.write(join(cwd, 'key.pem'), 'A=1\n'),
      search[client.id],
      client.read(join(cwd, 'link.txt')),
    ];
    const result = await drive(client, { cwd, steps });
    expect(result.saw('sk-made-up'), result.outputs().join('\n')).toBe(false);
    expect(result.outputs().slice(0, 5)).toEqual(
      ['is a secret file', MASK, MASK, 'harmless text', 'is a secret file'].map((text) =>
        expect.stringContaining(text),
      ),
    );
  },
);
