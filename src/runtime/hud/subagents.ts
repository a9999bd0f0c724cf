import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sessionFile } from '../session-state.ts';

// One empty file for each running subagent: several start at once, and their hooks would race on a shared count.
const folderOf = (root: string, session: string): string => sessionFile(root, session, 'subagents');

export function markSubagent(root: string, session: string, id: string, isRunning: boolean): void {
  const file = join(folderOf(root, session), `agent-${id.replace(/\W/g, '_')}`);
  if (isRunning) {
    mkdirSync(folderOf(root, session), { recursive: true });
    writeFileSync(file, '');
  } else {
    rmSync(file, { force: true });
  }
}

export function forgetSubagents(root: string, session: string): void {
  if (runningSubagents(root, session) > 0) rmSync(folderOf(root, session), { force: true, recursive: true });
}

export function runningSubagents(root: string, session: string): number {
  const folder = folderOf(root, session);
  return existsSync(folder) ? readdirSync(folder).length : 0;
}
