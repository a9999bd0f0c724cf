// A project whose PATH holds only scripted stand-ins for the clients.
import { spawn } from 'node:child_process';
import { chmodSync, cpSync, existsSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { CLIENT_IDS } from '../../src/base/names.ts';
import { findProgram } from '../../src/runtime/process/program.ts';
import { ENV, folder, harness, installed, read, write } from '../support/project.js';

const STAND_IN = fileURLToPath(new URL('stand-in.cjs', import.meta.url));
const CLIENT_FREE = ENV.PATH.split(delimiter).filter((PATH) => !CLIENT_IDS.some((id) => findProgram(id, { PATH })));

export const SECRET = 'k3Jx9Qm2Vb7Lp0Zt5Rw8';
export const LINES = Array.from({ length: 20 }, (_, index) => `line ${index + 1}\n`).join('');

let original;

/** A copy of one installed project, which is quicker than installing again. */
function project() {
  original ??= installed({ '.gitignore': '.env\n*.log\n', '.env': `API_TOKEN=${SECRET}\n`, 'src/a.txt': LINES });
  const dir = folder({}, 'a project');
  cpSync(original, dir, { recursive: true });
  return dir;
}

function standIns(scripts) {
  const bin = folder({ 'calls.jsonl': '' }, 'bin');
  for (const [client, script] of Object.entries(scripts)) {
    const command = `"${process.execPath}" "${STAND_IN}" "${bin}" ${client}`;
    write(bin, {
      [`${client}.json`]: script,
      [client]: `#!/bin/sh\nexec ${command} "$@"\n`,
      // Shaped like the shim that npm installs on Windows.
      [`${client}.cmd`]: `@"%~dp0\\node.exe" "%~dp0\\${client}.cjs" %*`,
      [`${client}.cjs`]: `process.argv.splice(2, 0, __dirname, '${client}'); require(${JSON.stringify(STAND_IN)});`,
    });
    chmodSync(join(bin, client), 0o755);
  }
  if (process.platform !== 'win32') {
    for (const name of ['git', 'node']) symlinkSync(findProgram(name), join(bin, name));
  }
  return bin;
}

/** `scripts` maps each installed client to a script of stand-in.cjs, or to a list that `when` picks from. */
export function stage(scripts, dir = project()) {
  const bin = standIns(scripts);
  const env = { PATH: [bin, ...CLIENT_FREE].join(delimiter) };
  const events = () => read(bin, 'calls.jsonl').split('\n').filter(Boolean).map(JSON.parse);
  const run = (args, input = 'Do it.', more = {}) => harness(dir, args, { input, env: { ...env, ...more } });

  function start(args, input = 'Do it.') {
    const child = spawn(process.execPath, ['.agent-harness/harness.cjs', ...args], {
      cwd: dir,
      env: { ...ENV, ...env },
    });
    if (input !== null) child.stdin.end(input);
    const result = { child, output: '' };
    for (const stream of [child.stdout, child.stderr]) {
      stream.on('data', (text) => {
        result.output += text;
      });
    }
    result.exit = new Promise((resolve) => child.on('close', resolve));
    return result;
  }

  return {
    dir,
    env,
    run,
    start,
    events,
    json(args, ...rest) {
      const result = run([...args, '--json'], ...rest);
      return { ...result, ...JSON.parse(result.stdout) };
    },
    calls: () => events().filter(({ event }) => event === 'start'),
    release: (name) => write(bin, { [name]: '' }),
    exists: (path) => existsSync(join(dir, path)),
  };
}

/** A killed process whose parent has gone may linger as a zombie in a container. */
export function isAlive(pid) {
  try {
    return process.platform === 'linux' ? !/\) Z /.test(read('/proc', `${pid}/stat`)) : process.kill(pid, 0);
  } catch {
    return false;
  }
}

export const PATIENTLY = { timeout: 60_000, interval: 50 };

export const HANDOFF = [
  'handoff',
  'new',
  '--title',
  'Coupons',
  '--to',
  'codex',
  '--scope',
  'src/**',
  '--done',
  'It rejects expired ones',
];
