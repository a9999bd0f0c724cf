import { existsSync, mkdirSync, readFileSync, readlinkSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { pause } from '../../base/atomic-file.ts';
import { errorCode, Refusal } from '../../base/refusal.ts';
import { removeFile } from '../../base/removal.ts';

const HEARTBEAT_MS = 5_000;
const SILENCE_MS = 30_000;
/** A live owner this long silent is another program that was given a dead owner's process id. */
const REUSED_ID_MS = 10 * 60_000;
const WAIT_MS = 60_000;

/** Where a process id has its meaning. Codex's sandbox, like a container, numbers its processes anew. */
function processSpace(): string {
  const host = process.getBuiltinModule('node:os').hostname();
  return existsSync('/proc/self/ns/pid') ? `${host}/${readlinkSync('/proc/self/ns/pid')}` : host;
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) === 'EPERM';
  }
}

/** Windows answers EPERM for a file that is being deleted. */
function isContention(error: unknown): boolean {
  const code = errorCode(error);
  return code === 'EEXIST' || code === 'ENOENT' || (code === 'EPERM' && process.platform === 'win32');
}

function create(path: string): boolean {
  try {
    writeFileSync(path, `${process.pid} ${processSpace()}`, { flag: 'wx' });
    return true;
  } catch (error) {
    if (isContention(error)) return false;
    throw error;
  }
}

function isStale(path: string): boolean {
  try {
    const owner = readFileSync(path, 'utf8');
    const { mtimeMs } = statSync(path);
    const pid = Number.parseInt(owner, 10);
    if (owner !== `${pid} ${processSpace()}`) return Date.now() - mtimeMs > SILENCE_MS;
    if (isRunning(pid)) return Date.now() - mtimeMs > REUSED_ID_MS;
    // An owner that released the lock and ended since the first read must not cost its successor the lock.
    return readFileSync(path, 'utf8') === owner;
  } catch (error) {
    if (isContention(error)) return false;
    throw error;
  }
}

export function isHeld(path: string): boolean {
  return existsSync(path) && !isStale(path);
}

/** Takes the lock if it is free or its owner is dead, and returns the function that releases it. */
export function tryLock(path: string): (() => void) | undefined {
  mkdirSync(dirname(path), { recursive: true });
  if (!create(path)) {
    // Clearing is itself locked: otherwise a second process could delete the lock that the first has just taken.
    const endClearing = isStale(path) && tryLock(`${path}.clearing`);
    if (!endClearing) return undefined;
    if (isStale(path)) removeFile(path);
    endClearing();
    if (!create(path)) return undefined;
  }
  const heartbeat = setInterval(() => {
    if (existsSync(path)) utimesSync(path, new Date(), new Date());
  }, HEARTBEAT_MS).unref();
  return () => {
    clearInterval(heartbeat);
    removeFile(path);
  };
}

/** Runs short, synchronous work while no other process holds the lock. */
export function withLock<Result>(path: string, work: () => Result): Result {
  const deadline = Date.now() + WAIT_MS;
  let release = tryLock(path);
  while (!release) {
    if (Date.now() > deadline) throw new Refusal(`Another process holds ${path}. Let it end, or delete that file.`);
    pause();
    release = tryLock(path);
  }
  try {
    return work();
  } finally {
    release();
  }
}
