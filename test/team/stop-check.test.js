import { rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { shellEdits } from '../../src/runtime/hooks/edited-files.ts';
import { projectPath } from '../../src/runtime/project.ts';
import { configure, folder, harness, hook, write } from '../support/project.js';
import { edit, PROFILE, project, start, TASK } from './fixture.js';

const stop = (dir, event = {}, options = {}) =>
  hook(dir, 'claude', { hook_event_name: 'Stop', stop_hook_active: false, ...event }, options).reply;
const shell = (dir, command) =>
  hook(dir, 'claude', { hook_event_name: 'PostToolUse', tool_name: 'Bash', tool_input: { command } });

function edited(files) {
  const dir = project(files);
  start(dir);
  edit(dir, 'src/cart.js', 'export const total = 2;\n');
  return dir;
}

test('it blocks once, naming what is missing, and then lets the agent stop', () => {
  const dir = edited();
  const { decision, reason } = stop(dir);
  expect(decision).toBe('block');
  for (const part of ['src/cart.js', 'harness.cjs verify', TASK, 'No docs changed']) expect(reason).toContain(part);
  expect(stop(dir, { stop_hook_active: true })).toEqual({});
  start(dir, 'compact');
  edit(dir, 'src/other.js', '');
  expect(stop(dir)).toEqual({});
});

test('it lets a conversation stop that edited nothing, whatever others changed', () => {
  const dir = edited();
  expect(stop(dir, { session_id: 'session-2' })).toEqual({});
});

test('docs, notes, ignored files, scratch files and files elsewhere are not source', () => {
  const dir = project();
  for (const path of [
    'README.md',
    '.agent-harness/notes/PROGRESS.md',
    'dist/out.js',
    'test.log',
    'scratch.js',
    '../other.js',
  ]) {
    edit(dir, path, 'text');
  }
  rmSync(join(dir, 'scratch.js'));
  shell(dir, 'cat src/cart.js > /dev/null; rm -f *.orig');
  expect(stop(dir)).toEqual({});
});

test('a passed verify and an updated task let it stop, until the next edit', () => {
  const dir = edited();
  expect(harness(dir, ['verify']).code).toBe(0);
  write(dir, { [TASK]: 'Totals are done.' });
  expect(stop(dir)).toEqual({});
  edit(dir, 'src/cart.js', 'export const total = 3;\n');
  const { reason } = stop(dir);
  expect(reason).toContain('harness.cjs verify');
  expect(reason).not.toContain(TASK);
});

test('a task left by an earlier conversation is not an update', () => {
  const dir = edited({ [TASK]: 'Last week.' });
  harness(dir, ['verify']);
  const { reason } = stop(dir);
  expect(reason).toContain(TASK);
  expect(reason).not.toContain('harness.cjs verify');
});

test('it does not ask for a verify that has no fence to run', () => {
  expect(stop(edited({ [PROFILE]: '# Profile\n' })).reason).not.toContain('harness.cjs verify');
});

test('a file deleted through the shell counts', () => {
  const dir = project();
  rmSync(join(dir, 'src/cart.js'));
  shell(dir, 'cd src && rm cart.js');
  expect(stop(dir).reason).toContain('src/cart.js');
});

test('files edited through a shell pattern count', () => {
  const dir = project({ 'src/cart.js': 'export const total = 2;\n' });
  shell(dir, "sed -i 's/1/2/' src/*.js");
  expect(stop(dir).reason).toContain('src/*.js');
});

test('it stands aside in a delegate, in a turn that a hook kept going, and when switched off', () => {
  const dir = edited();
  expect(stop(dir, {}, { env: { AGENT_HARNESS_DELEGATE: '1' } })).toEqual({});
  expect(stop(dir, { stop_hook_active: true })).toEqual({});
  configure(dir, { hooks: { stopCheck: false } });
  expect(stop(dir)).toEqual({});
  configure(dir, { hooks: {} });
  expect(stop(dir).decision).toBe('block');
});

describe('edits through the shell', () => {
  const cwd = folder({ 'new.py': '', 'old.py': '' });
  utimesSync(join(cwd, 'old.py'), 1, 1);

  test.each([
    ["cat > src/a.js <<'EOF'\nrm b.js\nEOF", ['src/a.js']],
    ['cd src && echo x | tee -a a.js >> ../b.js', ['b.js', 'src/a.js']],
    ["sed -i 's/a/b/' a.js src/*.js", ['a.js', 'src/*.js']],
    ["sed -i '' -e 's/a*/b/' -e 's/c*/d/' a.js", ['a.js']],
    ["perl -pi -e 's/a/b/' a.js", ['a.js']],
    ['cp a.js b.js && git mv c.js d.js', ['b.js', 'c.js', 'd.js']],
    [`python3 - <<'EOF'\nopen('new.py', 'w').write(open('old.py').read())\nEOF`, ['new.py']],
    [`python3 -c "print(open('new.py').read())"`, []],
    ["sed -n '1,5p' a.js; grep -i x a.js 2>&1; npm test > $LOG; echo 'a > b.js'", []],
    ['cd ~/other && rm a.js', []],
    ["Set-Content -Value 'x' -Path a.js; 'x' | Out-File b.js; dir > $null", ['a.js', 'b.js'], 'powershell'],
  ])('%s', (command, paths, syntax = 'posix') => {
    expect(shellEdits({ command, syntax, cwd }).map((file) => projectPath(cwd, file))).toEqual(paths);
  });
});
