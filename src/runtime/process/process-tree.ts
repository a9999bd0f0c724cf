import { readdirSync, readFileSync } from 'node:fs';
import { attempt } from '../../base/attempt.ts';

const GRACE_MS = 2_000;
const POLL_MS = 25;

interface Row {
  pid: number;
  parent: number;
  group: number;
}

/** Lines of `pid state parent group`. Linux is read from /proc, because slim containers have no `ps`. */
function processLines(): string[] {
  if (process.platform !== 'linux') {
    const { spawnSync } = process.getBuiltinModule('node:child_process');
    const columns = ['pid=', 'state=', 'ppid=', 'pgid='].flatMap((column) => ['-o', column]);
    return String(spawnSync('ps', ['-A', ...columns]).stdout).split('\n');
  }
  return readdirSync('/proc').flatMap((name) => {
    try {
      return /^\d+$/.test(name) ? readFileSync(`/proc/${name}/stat`, 'latin1').replace(/\(.*\)/s, '') : [];
    } catch {
      return [];
    }
  });
}

function livingProcesses(): Row[] {
  return processLines()
    .map((line) => line.trim().split(/\s+/))
    .filter(([, state]) => state && !state.startsWith('Z'))
    .map(([pid, , parent, group]) => ({ pid: Number(pid), parent: Number(parent), group: Number(group) }));
}

/** Adds the tree's descendants to it, also those that left its process group, and returns the members still alive. */
function survivors(tree: Set<number>): number[] {
  const rows = livingProcesses();
  for (const member of tree) {
    for (const { pid, parent, group } of rows) if (parent === member || group === member) tree.add(pid);
  }
  return rows.map(({ pid }) => pid).filter((pid) => tree.has(pid));
}

function signalAll(pids: number[], signal: NodeJS.Signals): void {
  for (const pid of pids) {
    try {
      process.kill(pid, signal);
    } catch {
      // It has ended by itself.
    }
  }
}

/** Lists the tree before it signals any of it, since clients start their commands in process groups of their own. */
const WATCHER = `read _
tree() { for child in $(cat /proc/$1/task/*/children || pgrep -P $1); do echo $child -$child; tree $child; done; }
all="-$1 $(tree $1)"
kill -s TERM -- $all; sleep ${GRACE_MS / 1000}; kill -s KILL -- $all`;

/**
 * Ends a child's process tree should this process be killed outright, until the returned function is called. A shell
 * waits on a pipe that closes only when this process dies. On Windows, Node's own job object ends the child.
 */
export function tieToThisProcess(pid: number | undefined): () => void {
  if (!pid || process.platform === 'win32') return () => {};
  const { spawn } = process.getBuiltinModule('node:child_process');
  const args = ['-c', WATCHER, 'watcher', String(pid)];
  const watcher = spawn('/bin/sh', args, { stdio: ['pipe', 'ignore', 'ignore'], detached: true });
  watcher.on('error', () => {}).unref();
  return () => watcher.kill('SIGKILL');
}

/** Whether a child that has exited left processes in its group. Windows has no groups to ask. */
export function leftProcesses(pid: number): boolean {
  return process.platform !== 'win32' && attempt(() => process.kill(-pid, 0)) === true;
}

/** Ends a child that leads its own process group, and all that it started: politely first, then by force. */
export async function endTree(pid: number): Promise<void> {
  if (process.platform === 'win32') {
    const { spawnSync } = process.getBuiltinModule('node:child_process');
    spawnSync('taskkill', ['/pid', String(pid), '/t', '/f'], { stdio: 'ignore', windowsHide: true });
    // Where taskkill is missing or forbidden, at least the child itself ends.
    signalAll([pid], 'SIGKILL');
    return;
  }
  const tree = new Set([pid]);
  signalAll([...survivors(tree), -pid], 'SIGTERM');
  const deadline = Date.now() + GRACE_MS;
  while (Date.now() < deadline && survivors(tree).length > 0) await new Promise((wake) => setTimeout(wake, POLL_MS));
  signalAll([...survivors(tree), -pid], 'SIGKILL');
}
