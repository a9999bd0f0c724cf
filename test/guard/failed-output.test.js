import { spawnSync } from 'node:child_process';
import { closeSync, openSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { ENV, folder, hook, installed, read, write } from '../support/project.js';
import { SECRET } from './events.js';

describe.skipIf(process.platform === 'win32')('the script that Claude Code runs ahead of a command', () => {
  const root = installed();
  write(root, { '.env': `API_KEY=${SECRET}\n` });
  const session = folder({ 'env.sh': 'export THEIRS=1', 'tasks/1.output': '' }, "it's here");
  const start = () =>
    hook(root, 'claude', { hook_event_name: 'SessionStart' }, { env: { CLAUDE_ENV_FILE: join(session, 'env.sh') } });
  start();
  const bash = (command, stdio) =>
    spawnSync('bash', ['-c', `${read(session, 'env.sh')}\n${command}`], {
      cwd: root,
      env: ENV,
      stdio,
      encoding: 'utf8',
    });

  function run(command) {
    const output = openSync(join(session, 'tasks/1.output'), 'w');
    const { status } = bash(command, ['ignore', output, output]);
    closeSync(output);
    return [status, read(session, 'tasks/1.output')];
  }

  test.each([
    ['cat .env; exit 3', 3],
    ['set -eu; cat .env >&2; cd /; false', 1],
  ])('masks the output of %j, and keeps its exit code', (command, status) => {
    expect(run(command)).toEqual([status, 'API_KEY=[agent-harness:masked API_KEY]\n']);
  });

  test("leaves a command that succeeds, and another hook's lines, alone", () => {
    start();
    expect(read(session, 'env.sh').match(/^trap /gm)).toHaveLength(1);
    expect(run('echo $THEIRS')).toEqual([0, '1\n']);
  });

  test("never changes a file of the user's to which the shell was redirected", () => {
    expect(run('exec >copy.txt; cat .env; exit 3')).toEqual([3, '']);
    expect(read(root, 'copy.txt')).toBe(read(root, '.env'));
  });

  test('where the output is in no file, reports the failure as text, so that the next hook can mask it', () => {
    expect(bash('echo text; exit 3', 'pipe')).toMatchObject({ status: 0, stdout: 'text\nExit code 3\n' });
  });
});
