import { spawn, spawnSync } from 'node:child_process';
import { existsSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { runChild } from '../../src/runtime/process/child.ts';
import { isHeld, tryLock } from '../../src/runtime/process/file-lock.ts';
import { launchOf } from '../../src/runtime/process/launch.ts';
import { findProgram } from '../../src/runtime/process/program.ts';
import { fence, PROFILE, project } from '../contract/fixture.js';
import { ENV, folder, read, write } from '../support/project.js';

const WAIT = { timeout: 30_000 };
const node = (script, options) =>
  runChild({ command: process.execPath, args: ['-e', script], cwd: folder(), timeoutMs: 60_000, ...options });

/** A process that nobody has reaped yet still answers a signal, so on Linux its state is read too. */
function isAlive(pid) {
  try {
    return process.kill(pid, 0) && !(process.platform === 'linux' && / Z /.test(read('/proc', `${pid}/stat`)));
  } catch {
    return false;
  }
}

describe('a child', () => {
  test('gets its input whole, and its lines are passed on', async () => {
    const input = `${'한글 "$(x)"\n'.repeat(20_000)}last`;
    const lines = [];
    const script = "process.stdout.write(fs.readFileSync(0)); console.error('oops'); process.exitCode = 4";
    const result = await node(script, { input, onLine: (line, stream) => stream === 'stdout' && lines.push(line) });
    expect(result).toMatchObject({ ending: 'exited', status: 4, stdout: input, stderr: 'oops\n' });
    expect(lines.join('\n')).toBe(input);
  });

  test('that is missing, or past its deadline, is reported', async () => {
    expect(await node('', { command: 'no-such-program' })).toMatchObject({ ending: 'not-started', status: null });
    expect(await node('setInterval(() => {}, 1000)', { timeoutMs: 50 })).toMatchObject({ ending: 'timeout' });
  });

  test('is ended with a grandchild that left its group and ignores SIGTERM', async () => {
    const stubborn = "process.on('SIGTERM', () => {}); console.log(process.pid); setInterval(() => {}, 1000)";
    const script = `child_process.spawn(process.execPath, ['-e', ${JSON.stringify(stubborn)}], { detached: true, stdio: 'inherit' })`;
    const abort = new AbortController();
    const { ending, stdout } = await node(script, { signal: abort.signal, onLine: () => abort.abort() });
    expect(ending).toBe('interrupted');
    await vi.waitFor(() => expect(isAlive(Number(stdout))).toBe(false), WAIT);
  });

  test.skipIf(process.platform === 'win32').each(['SIGINT', 'SIGKILL'])('does not outlive a %s', async (signal) => {
    const dir = project({
      [PROFILE]: fence('node wait.cjs && echo done'),
      'wait.cjs': "require('fs').writeFileSync('pid', String(process.pid)); setInterval(() => {}, 1000)",
    });
    const verify = spawn(process.execPath, ['.agent-harness/harness.cjs', 'verify'], { cwd: dir, env: ENV });
    await vi.waitFor(() => expect(read(dir, 'pid')).toMatch(/\d/), WAIT);
    verify.kill(signal);
    await vi.waitFor(() => expect([verify.pid, Number(read(dir, 'pid'))].some(isAlive)).toBe(false), WAIT);
    expect(existsSync(join(dir, '.agent-harness/local/evidence.md'))).toBe(false);
  });
});

describe('a lock', () => {
  test('has one holder at a time, and passes on when its owner is dead', () => {
    const dir = folder();
    const path = join(dir, 'lock');
    const release = tryLock(path);
    const owner = read(dir, 'lock');
    expect([isHeld(path), tryLock(path)]).toEqual([true, undefined]);
    release();
    write(dir, { lock: owner.replace(/^\d+/, spawnSync(process.execPath, ['-v']).pid) });
    expect(isHeld(path)).toBe(false);
    tryLock(path)();
    expect(existsSync(path)).toBe(false);
  });

  test('from another machine or sandbox is judged by its age', () => {
    const path = join(folder({ lock: '99999999 elsewhere' }), 'lock');
    expect(isHeld(path)).toBe(true);
    utimesSync(path, 0, 0);
    expect(isHeld(path)).toBe(false);
  });
});

describe('on Windows', () => {
  test('a program is found by PATHEXT, never as the bare script beside its shim', () => {
    const dir = folder({ codex: '', 'codex.cmd': '', gemini: '' });
    const env = { Path: `${folder()};"${dir}"`, PATHEXT: '.EXE;.CMD' };
    expect(findProgram('codex', env, 'win32')).toBe(join(dir, 'codex.cmd'));
    expect(findProgram('gemini', env, 'win32')).toBeUndefined();
  });

  test('a shim starts through cmd.exe, with nothing left for it to interpret', () => {
    expect(launchOf('C:\\my tools\\codex.cmd', ['a&"b"\\'], {}, 'win32')).toEqual({
      file: 'cmd.exe',
      args: ['/d', '/s', '/c', '"C:\\my^ tools\\codex.cmd ^^^"a^^^&\\^^^"b\\^^^"\\\\^^^""'],
      windowsVerbatimArguments: true,
    });
  });
});
