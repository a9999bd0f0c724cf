import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { onceClosed } from '../../src/base/atomic-file.ts';
import { forCmd } from '../../src/runtime/contract/cmd-line.ts';
import { launchOf } from '../../src/runtime/process/launch.ts';
import { folder, harness, installed } from '../support/project.js';

describe('replacing a file that another program has open', () => {
  const failing = (code, times) =>
    vi.fn(() => {
      if (times-- > 0) throw Object.assign(new Error(code), { code });
    });

  test('is tried again until the file is closed', () => {
    const replace = failing('EPERM', 3);
    onceClosed(replace, 'win32');
    expect(replace).toHaveBeenCalledTimes(4);
  });

  test('is not, after any other fault or on any other system', () => {
    expect(() => onceClosed(failing('ENOSPC', 1), 'win32')).toThrow('ENOSPC');
    expect(() => onceClosed(failing('EPERM', 1), 'linux')).toThrow('EPERM');
  });
});

describe('a .cmd file', () => {
  const LONG = 'x'.repeat(9_000);
  const NPM = 'IF EXIST "%dp0%\\node.exe" (\r\n)\r\ntitle %COMSPEC% & "%_prog%" FLAGS "%dp0%\\lib\\cli.js" %*\r\n';
  const PNPM =
    '@SET "NODE_PATH=x"\r\n@IF EXIST "%~dp0\\node.exe" (\r\n) ELSE (\r\n  node  "%~dp0\\lib\\cli.js" %*\r\n)\r\n';

  function launch(text, argument) {
    const dir = folder({ 'tool.cmd': text });
    const { file, args } = launchOf(join(dir, 'tool.cmd'), [argument], {}, 'win32');
    return { dir, script: join(dir, 'lib', 'cli.js'), words: [file, ...args] };
  }

  test.each([[[]], [['--no-warnings=DEP0040']]])("of npm's is passed over, with Node's flags %j", (flags) => {
    const { words, script } = launch(NPM.replace('FLAGS', flags.join(' ')), 'a="b c"');
    expect(words).toEqual([process.execPath, ...flags, script, 'a="b c"']);
  });

  test('that starts an .exe is passed over', () => {
    const { words, dir } = launch('"%dp0%\\lib\\claude.exe"   %*\r\n', LONG);
    expect(words).toEqual([join(dir, 'lib', 'claude.exe'), LONG]);
  });

  test("of pnpm's is passed over only where cmd.exe has no room", () => {
    expect(launch(PNPM, 'short').words[0]).toBe('cmd.exe');
    const { words, script } = launch(PNPM, LONG);
    expect(words).toEqual([process.execPath, script, LONG]);
  });

  test.each([LONG, 'a\nb'])('of any other kind is refused an argument that cmd.exe would cut (%#)', (argument) => {
    expect(() => launch('@python "%~dp0\\tool.py" %*', argument)).toThrow(/tool\.cmd is a batch file/);
  });
});

test.each([
  ["pytest -m 'not slow' --k='a|b'", 'pytest -m "not slow" --k="a|b"'],
  [String.raw`tool 'say "hi"' 'dir\' ''`, String.raw`tool "say ""hi""" "dir\\" ""`],
  ['npm ci && ./gradlew check src/a || tools/x', 'npm ci && .\\gradlew check src/a || tools\\x'],
  ['npm ci && bin/rails test', 'npm ci && ruby bin/rails test'],
  ['go vet ./... >/dev/null 2> /dev/null', 'go vet ./... >NUL 2> NUL'],
  [`node -e "f( 'a' ) && b/c" it's`, `node -e "f( 'a' ) && b/c" it's`],
])('the verify command %s is respelled for cmd.exe', (line, expected) => {
  expect(forCmd(line)).toBe(expected);
});

test('a verdict that Windows PowerShell saved as UTF-16 is recorded', () => {
  const dir = installed();
  const verdict = { verdict: 'approve', findings: [{ severity: 'minor', file: 'a', line: 1, summary: '한글' }] };
  const input = Buffer.from(`\uFEFF${JSON.stringify(verdict)}\r\n`, 'utf16le');
  const { code, stdout } = harness(dir, ['review', '--record', '--by', 'codex', '--json'], { input });
  expect([code, stdout]).toEqual([0, expect.stringContaining('approve')]);
});
