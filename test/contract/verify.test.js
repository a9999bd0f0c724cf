import { describe, expect, test } from 'vitest';
import { parseCommandLine, parseFences, readFences } from '../../src/runtime/contract/profile.ts';
import { addOrigin, commit, configure, folder, harness, read, tree, write } from '../support/project.js';
import { editLog, fence, gate, LOG, must, open, PROFILE, project } from './fixture.js';

const ran = (dir) => JSON.parse(must(dir, ['verify', '--json']).stdout).checks.map(({ command }) => command);
const MONOREPO = fence('echo web', 'apps/web/**') + fence('echo api', 'proto/* *.py');
const commandsIn = (markdown) => parseFences(markdown).flatMap(({ commands }) => commands);

describe('the profile', () => {
  test('gives the same fences with a BOM, CRLF, tabs, tildes and any letter case', () => {
    const saved = '\uFEFF# 検証\r\n\t~~~Bash\tVERIFY "my app/**", *.{a,b} \r\n\tnpm test  \r\n\r\n\t~~~\r\n';
    expect(parseFences(saved)).toEqual([{ globs: ['my app/**', '*.{a,b}'], commands: ['npm test'], line: 2 }]);
  });

  test('drops comments but not a # inside a word or quotes', () => {
    const markdown = fence('# first\nnpm test # slow\ngrep "a # b" c#d\nmake \\\n  all');
    expect(commandsIn(markdown)).toEqual(['npm test', 'grep "a # b" c#d', 'make all']);
  });

  test('ignores examples in comments, in longer fences and without the tag', () => {
    const examples = `<!--\n${fence('a')}-->\n\`\`\`\`md\n${fence('b')}\`\`\`\`\n\`\`\`sh\nc\n\`\`\`\n`;
    expect(commandsIn(examples + fence('d'))).toEqual(['d']);
  });

  test('refuses an unclosed fence, whose prose would otherwise run as commands', () => {
    expect(() => parseFences('text\n```sh verify\nnpm test\n\nrm is risky\n')).toThrow(/profile\.md:2 /);
    expect(() => parseFences(`\`\`\`sh verify\nnpm test\n\nprose\n${fence('b')}`)).toThrow(/never closed/);
  });

  test('in UTF-16 is refused, and not taken for one without a fence', () => {
    const dir = folder({ [PROFILE]: Buffer.from(`\uFEFF${fence('npm test')}`, 'utf16le') });
    expect(() => readFences(dir)).toThrow(/Save it as UTF-8/);
  });

  test.each([
    ['cd "my app" && CI=1 A=\'b c\' ./gradlew test', 'win32', 'my app', { CI: '1', A: 'b c' }, '.\\gradlew test'],
    ['vendor/bin/phpunit tests/unit', 'win32', '.', {}, 'vendor\\bin\\phpunit tests/unit'],
    ['bin/rails test', 'win32', '.', {}, 'ruby bin/rails test'],
    ['cd api&&./mvnw verify', 'linux', 'api', {}, './mvnw verify'],
    ['PATH=$PATH:bin make', 'linux', '.', {}, 'PATH=$PATH:bin make'],
  ])('reads %s on %s', (line, platform, dir, env, command) => {
    expect(parseCommandLine(line, platform)).toEqual({ dir, env, command });
  });
});

describe('which fences run', () => {
  test('those of unpushed commits and the working tree, else all', () => {
    const dir = project({ [PROFILE]: MONOREPO });
    addOrigin(dir);
    expect(ran(dir)).toEqual(['echo web', 'echo api']);
    write(dir, { 'apps/api/a.py': 'x\n' });
    commit(dir);
    expect(ran(dir)).toEqual(['echo api']);
    write(dir, { 'apps/web/a.js': 'x\n' });
    expect(ran(dir)).toEqual(['echo web', 'echo api']);
  });

  test('all where the base is unknown, until a handoff sets one', () => {
    const dir = project({ [PROFILE]: fence('echo lint') + MONOREPO });
    write(dir, { 'apps/web/a.js': 'x\n' });
    expect(ran(dir)).toEqual(['echo lint', 'echo web', 'echo api']);
    open(dir);
    commit(dir);
    expect(ran(dir)).toEqual(['echo lint', 'echo web']);
  });

  test('none without a fence, which fails; an empty fence passes', () => {
    const dir = project({ [PROFILE]: '# Profile\n' });
    expect(harness(dir, ['verify'])).toMatchObject({ code: 1, stdout: expect.stringContaining('```sh verify') });
    write(dir, { [PROFILE]: fence('# nothing yet') });
    expect(harness(dir, ['verify'])).toMatchObject({ code: 0, stdout: expect.stringContaining('nothing to run') });
    expect(gate(dir).unmet).toEqual(['review']);
  });
});

describe('a run', () => {
  test("keeps the end of each failure's output, without secret values", () => {
    const secret = 'zq8Rk2mVx71LpT0aWc5N';
    const dir = project({
      [PROFILE]: fence(
        'cd src && WORD=first node ../fail.cjs\nWORD=second node fail.cjs\ncd gone && echo x\necho fine',
      ),
      'fail.cjs': `for (let i = 0; i < 500; i++) console.log('line ' + i);
        console.error('\\x1b[31m' + process.env.WORD, process.cwd(), require('fs').readFileSync(__dirname + '/.env') + '');
        process.exitCode = 3;`,
    });
    write(dir, { '.env': `API_TOKEN=${secret}\n` });
    open(dir);
    const { code, output } = harness(dir, ['verify']);
    expect(code).toBe(1);
    for (const text of [output, read(dir, LOG)]) {
      expect(text).toMatch(/exit 3.*line 499.*first \..src.*second \. API_TOKEN=\[.*no folder gone.*echo fine/s);
      expect(text).not.toContain('line 400');
    }
    expect(output + JSON.stringify({ ...tree(dir), '.env': '' })).not.toContain(secret);
    expect(gate(dir).conditions[0]).toMatchObject({ met: false, detail: 'failed on this content' });
  });

  test('keeps no credential from its environment, nor one printed as UTF-16', () => {
    const [inFile, inVariable] = ['zq8Rk2mVx71LpT0aWc5N', 'h4Jd9sLq2Xv7Bn3Mc8Tz'];
    const dir = project({
      [PROFILE]: fence('node fail.cjs'),
      'fail.cjs': `console.log(process.env.NPM_TOKEN, process.env.API_URL);
        process.stdout.write(require('fs').readFileSync('.env', 'utf8'), 'utf16le');
        process.exitCode = 1;`,
    });
    write(dir, { '.env': `API_TOKEN=${inFile}\n` });
    open(dir);
    const { output } = harness(dir, ['verify'], { env: { NPM_TOKEN: inVariable, API_URL: 'https://example.com/v1' } });
    expect(read(dir, LOG)).toMatch(/\$NPM_TOKEN https:..example.com.v1\s+API_TOKEN=\[/);
    expect(output + read(dir, LOG)).not.toMatch(new RegExp(`${inFile}|${inVariable}`));
  });

  test('that fails takes back an earlier pass on the same content', () => {
    const dir = project({ [PROFILE]: fence('node -e "process.exit(process.env.BREAK ? 1 : 0)"') });
    open(dir);
    must(dir, ['verify']);
    harness(dir, ['verify'], { env: { BREAK: '1' } });
    expect(gate(dir).unmet).toContain('verify');
    expect(read(dir, LOG).match(/^- verify:/gm)).toHaveLength(1);
  });

  test('replaces earlier runs with their output, but not one that someone has annotated', () => {
    const dir = project({ [PROFILE]: fence('git no-such-command') });
    open(dir);
    const runs = () => harness(dir, ['verify']) && read(dir, LOG).match(/^- verify:/gm).length;
    expect([runs(), runs()]).toEqual([1, 1]);
    editLog(dir, '  - failed with', '  - Flaky on Windows\n  - failed with');
    expect([runs(), runs()]).toEqual([2, 2]);
    expect(read(dir, LOG)).toContain('Flaky on Windows');
  });

  test('stops at the deadline', () => {
    const dir = project({ [PROFILE]: fence('node -e "setInterval(() => {}, 1000)"\necho never') });
    configure(dir, { verify: { timeoutSeconds: 1 } });
    const { code, stdout } = harness(dir, ['verify', '--json']);
    expect(code).toBe(1);
    expect(JSON.parse(stdout)).toMatchObject({
      checks: [{ outcome: 'timed out' }],
      notices: [expect.stringContaining('verify.timeoutSeconds')],
    });
  });

  test('does not vouch for files that changed while it ran', () => {
    const dir = project({ [PROFILE]: fence('echo late> src/cart.js') });
    expect(harness(dir, ['verify']).stdout).toContain('already stale: src/cart.js');
    expect(gate(dir).unmet).toContain('verify');
  });
});
