import { existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { removeFile, removeTree } from '../../base/removal.ts';
import { sessionFile } from '../session-state.ts';

// One empty file for each running subagent: several start at once, and their hooks would race on a shared count.
const folderOf = (root: string, session: string): string => sessionFile(root, session, 'subagents');

export function markSubagent(root: string, session: string, id: string, isRunning: boolean): void {
  const file = join(folderOf(root, session), `agent-${id.replace(/\W/g, '_')}`);
  if (isRunning) {
    mkdirSync(folderOf(root, session), { recursive: true });
    writeFileSync(file, '');
  } else {
    removeFile(file);
  }
}

export function forgetSubagents(root: string, session: string): void {
  if (runningSubagents(root, session) > 0) removeTree(folderOf(root, session));
}

export function runningSubagents(root: string, session: string): number {
  const folder = folderOf(root, session);
  return existsSync(folder) ? readdirSync(folder).length : 0;
}
