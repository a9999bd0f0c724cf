// What one conversation has edited, for the stop check.
import { appendFileSync } from 'node:fs';
import { readText } from '../../base/text-file.ts';
import { projectPath } from '../project.ts';
import { readSessionState, sessionFile, writeSessionState } from '../session-state.ts';
import { taskTime } from './current-task.ts';
import { isHarnessFile, TASK_FILE } from './layout.ts';

export interface Conversation {
  /** The current task's time when the conversation began. */
  taskTime: number;
  blocked: boolean;
}

/** The conversation's state, begun now where no earlier event did. */
export function openConversation(root: string, session: string): Conversation {
  const known = readSessionState<Conversation>(root, session, 'stop-check');
  if (known) return known;
  const begun = { taskTime: taskTime(root), blocked: false };
  writeSessionState(root, session, 'stop-check', begun);
  return begun;
}

export function markBlocked(root: string, session: string): void {
  writeSessionState(root, session, 'stop-check', { ...openConversation(root, session), blocked: true });
}

/** Takes absolute paths. They are appended, because the hooks of parallel tool calls run at the same time. */
export function recordEdits(root: string, session: string, files: string[]): void {
  const lines = files
    .map((file) => projectPath(root, file))
    .filter((path) => path && (path === TASK_FILE || !isHarnessFile(path)))
    .map((path) => `${path}\n`);
  if (lines.length === 0) return;
  openConversation(root, session);
  appendFileSync(sessionFile(root, session, 'edits'), lines.join(''));
}

/** Paths from the root, each once. */
export function recordedEdits(root: string, session: string): string[] {
  return [...new Set(readText(sessionFile(root, session, 'edits'))?.split('\n'))].filter(Boolean);
}
