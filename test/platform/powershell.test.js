import { describe, expect, test } from 'vitest';
import { printedOutput } from '../../src/runtime/hooks/output.ts';
import { invocations } from '../../src/shell/invocations.ts';
import { outcome, SECRET, shell } from '../guard/events.js';
import { folder, hook, installed, installer, readJson, write } from '../support/project.js';

test.each([
  '$log += git push',
  '[string[]]$log = git push',
  '$first, $rest = git push',
  'Return git push',
  'HUSKY=0 git push',
])('%s is seen to run git push', (line) => {
  expect(invocations(line, 'powershell')).toMatchObject([{ program: 'git', args: ['push'] }]);
});

describe('a command', () => {
  const root = folder({ '.agent-harness/config.json': {}, '.env': `API_KEY=${SECRET}\n`, 'notes.md': '' });
  const judge = async (command) => outcome(await shell(root, command, 'powershell'));

  test.each([
    'Get-Content *.env',
    'gc .E*',
    'Select-String KEY .env',
    '[IO.File]::ReadAllText(".env")',
    "$all = [System.IO.File]::ReadAllLines('.\\.env')",
  ])('is refused: %s', async (command) => expect(await judge(command)).toBe('deny'));

  test.each([
    'Get-Content *.md',
    'Get-ChildItem *',
    'Select-String -Path .\\* -Pattern TODO',
    'findstr /s TODO *.*',
    '[IO.File]::ReadAllText("notes.md")',
  ])('passes: %s', async (command) => expect(await judge(command)).toBe('pass'));
});

test('a reply is printed in ASCII on Windows, and reads the same', () => {
  const reply = { reason: '한글 é 😀\n' };
  expect(printedOutput(reply, 'win32')).toMatch(/^[ -~]+$/);
  expect(JSON.parse(printedOutput(reply, 'win32'))).toEqual(reply);
});

test('a broken hook refuses Codex a push in its reply, since PowerShell loses the exit code', () => {
  const dir = installed();
  write(dir, { '.agent-harness/hook-handlers.cjs': '<<<<<<< HEAD\n' });
  const send = (command) =>
    hook(dir, 'codex', { hook_event_name: 'PreToolUse', tool_name: 'Bash', tool_input: { command } });
  expect(send('git push')).toMatchObject({ code: 0, reply: { hookSpecificOutput: { permissionDecision: 'deny' } } });
  expect(send('npm test')).toMatchObject({ code: 1, stdout: '' });
});

test('a comma list is understood as npx.ps1 passes it on', () => {
  const dir = folder();
  expect(installer(dir, ['--yes', '--agents', 'claude gemini']).code).toBe(0);
  expect(readJson(dir, '.agent-harness/config.json').agents).toEqual(['claude', 'gemini']);
});
