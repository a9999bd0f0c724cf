import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Refusal } from '../../src/base/refusal.ts';
import { invocations } from '../../src/shell/invocations.ts';
import { parseShell } from '../../src/shell/parse.ts';

const SEEDED = { seed: 20_270_104, numRuns: 500 };
const wordsOf = (line, syntax) => parseShell(line, syntax).map(({ words }) => words.map(({ text }) => text));
const runs = (line, syntax) => invocations(line, syntax).map(({ program, args }) => [program, ...args].join(' '));

describe('POSIX', () => {
  test.each([
    ['a 1 && b || c; d | e & f\ng', ['a 1', 'b', 'c', 'd', 'e', 'f', 'g']],
    ['FOO=1 git push 2>&1 >log', ['git push']],
    ['echo a#b # git push', ['echo a#b']],
    ['git \\\n  push', ['git push']],
    ['a\r\nb\r\n', ['a', 'b']],
    ['echo "$(a "b c")" `d`', ['a b c', 'd', 'echo $(a "b c") `d`']],
    ["echo '$(a)' \\`b", ['echo $(a) `b']],
    ['echo ${x:-$(a)} $((1 + 2))', ['a', 'echo ${x:-$(a)} $((1 + 2))']],
    ['diff <(a) <(b)', ['a', 'b', 'diff <(a) <(b)']],
    ['if a; then b; else { c; }; fi', ['a', 'b', 'c']],
    ['function f { a; }; g() { b; }', ['a', 'g', 'b']],
    ["cat <<'EOF'\n$(a)\ngit push\nEOF\nb", ['cat', 'b']],
    ['cat <<-EOF\n\t$(a)\n\tEOF\nb', ['a', 'cat', 'b']],
    ['$\'g\\x69t\' pu"sh"', ['git push']],
    ['b=main; git push origin "$b"', ['git push origin main']],
    ['sudo -u x env A=1 timeout 5 npx -y vercel@latest deploy', ['vercel deploy']],
    ['bash -lc \'sh -c "/usr/bin/git push"\'', ['git push']],
    ['bash <<EOF\ngit push\nEOF', ['git push', '']],
    ['echo "git push" | sh', ['echo git push', 'git push']],
    ['find . -exec cat {} \\;', ['find . -exec cat {} ;', 'cat {}']],
    ['command -v git', ['command -v git']],
    ['constructor __proto__', ['constructor __proto__']],
  ])('%j runs %j', (line, expected) => expect(runs(line)).toEqual(expected));

  test('a change of folder ends with its subshell', () => {
    const dirs = invocations('cd a; (cd b; x); y; cd -; z').filter(({ program }) => program !== 'cd');
    expect(dirs.map(({ dirs }) => dirs)).toEqual([['a', 'b'], ['a'], []]);
  });

  test('only unquoted wildcards count', () => {
    expect(parseShell(`cat *.a '*.b' \\*.c`)[0].words.map(({ glob }) => glob)).toEqual([false, true, false, false]);
  });
});

describe('PowerShell', () => {
  test.each([
    ['& "C:\\Program Files\\Git\\git.exe" push', ['git push']],
    ['$env:A = "1"; $out = git push 2>&1', ['git push']],
    ['if (Test-Path a) { npm.cmd publish } else { b }', ['test-path a', 'npm publish', 'b']],
    ['git `\n push <# npm publish #>', ['git push']],
    [`echo 'it''s' "a ""b"" \`"c"`, [`echo it's a "b" "c`]],
    ["git commit -m @'\ngit push\n'@", ['git commit -m git push']],
    ['echo "$(git push)"', ['git push', 'echo $(git push)']],
    ['Start-Process git -ArgumentList "push","origin"', ['git push origin']],
    ['cmd /c "npm publish"', ['npm publish']],
    [`pwsh -EncodedCommand ${Buffer.from('git push', 'utf16le').toString('base64')}`, ['git push']],
    ['Get-Content .\\src\\a.ts', ['get-content .\\src\\a.ts']],
  ])('%j runs %j', (line, expected) => expect(runs(line, 'powershell')).toEqual(expected));
});

describe('for any text', () => {
  const PIECES = [
    ...'\'"`\\$(){}<>|&;#=*@, \t\n\ra1é',
    '$(',
    '${',
    '<<',
    'EOF',
    "@'\n",
    '@"\n',
    '<#',
    'sh -c ',
    'eval ',
  ];
  const noise = (maxLength) => fc.string({ unit: fc.constantFrom(...PIECES), maxLength, size: 'max' });
  const QUOTES = {
    posix: [
      (text) => `'${text.replaceAll("'", "'\\''")}'`,
      (text) => `"${text.replace(/["$`\\]/g, '\\$&')}"`,
      (text) => `''${text.replace(/[^\n]/gu, '\\$&').replaceAll('\n', "'\n'")}`,
    ],
    powershell: [(text) => `'${text.replaceAll("'", "''")}'`, (text) => `"${text.replace(/["$`]/g, '`$&')}"`],
  };
  const quoted = (syntax) =>
    fc.array(fc.tuple(noise(8), fc.constantFrom(...QUOTES[syntax])), { minLength: 1, maxLength: 5 });
  const typed = (words) => words.map(([text, quote]) => quote(text)).join(' ');

  test.each(['posix', 'powershell'])('%s: quoted words come back whole, and hide no later command', (syntax) => {
    const property = fc.property(quoted(syntax), fc.constantFrom(';', '&&', '||', '|', '\n'), (words, operator) => {
      expect(wordsOf(`echo ${typed(words)} ${operator} git push`, syntax)).toEqual([
        ['echo', ...words.map(([text]) => text)],
        ['git', 'push'],
      ]);
    });
    fc.assert(property, SEEDED);
  });

  test('a command is found through any stack of wrappers', () => {
    const [single, double] = QUOTES.posix;
    const wrappers = fc.constantFrom(
      (line) => `sh -c ${single(line)}`,
      (line) => `env A=1 bash -ec ${double(line)}`,
      (line) => `eval ${single(line)}`,
      (line) => `echo "$( ${line} )"`,
      (line) => `( ${line} ) 2>&1`,
      (line) => `if true; then ${line}; fi`,
    );
    const property = fc.property(fc.array(wrappers, { maxLength: 5 }), (stack) => {
      expect(runs(stack.reduce((line, wrap) => wrap(line), 'git push'))).toContain('git push');
    });
    fc.assert(property, SEEDED);
  });

  test.skipIf(process.platform === 'win32')('words are split as sh splits them', () => {
    const lines = fc.sample(quoted('posix'), SEEDED).map((words) => `printf '%s\\0' ${typed(words)}`);
    const printed = execFileSync('sh', { input: lines.join('\n'), encoding: 'utf8' });
    expect(wordsOf(lines.join('\n')).flatMap((words) => words.slice(2))).toEqual(printed.split('\0').slice(0, -1));
  });

  test.each(['posix', 'powershell'])('%s: noise is parsed to its end, with offsets inside the line', (syntax) => {
    const property = fc.property(noise(30), (line) => {
      invocations(line, syntax);
      const words = parseShell(line, syntax).flatMap((command) => command.words);
      return words.every(({ start, end }) => start < end && end <= line.length);
    });
    fc.assert(property, { ...SEEDED, numRuns: 20_000 });
  });

  test.each(['$('.repeat(10_000), 'env '.repeat(10_000)])('deep nesting is refused', (line) => {
    expect(() => invocations(line)).toThrow(Refusal);
  });

  test('a command of several megabytes is read whole', () => {
    const line = `cat <<EOF\n${'a "b" \\$c\n'.repeat(300_000)}EOF\n${'echo a; '.repeat(20_000)}echo ${'$a-'.repeat(300_000)}; git push`;
    expect(runs(line).at(-1)).toBe('git push');
  });
});
