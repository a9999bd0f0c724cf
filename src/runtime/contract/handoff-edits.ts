import { join } from 'node:path';
import { writeAtomically } from '../../base/atomic-file.ts';
import { LOCAL_DIR, LOG_FILE } from '../../base/layout.ts';
import { Refusal } from '../../base/refusal.ts';
import { MAX_FILE_BYTES } from '../../base/text-file.ts';
import { maskSecrets } from '../guard/mask.ts';
import { withLock } from '../process/file-lock.ts';
import type { Project } from '../project.ts';
import { callingAgent, USER } from './agents.ts';
import { type Handoff, NOTES_HEADING, OTHERS_EDITS_LABEL, parseEntry } from './handoff.ts';
import { closedFile, entrySpans, readLog } from './log.ts';
import { appendItem, replaceEntry, setField } from './log-edits.ts';
import { bullet, code } from './markdown.ts';
import { timestamp } from './wording.ts';

/** One lock covers the log, the closed entries and the local evidence. */
export function withLogLock<Result>(root: string, work: () => Result): Result {
  return withLock(join(root, LOCAL_DIR, 'log.lock'), work);
}

export function writeLog(root: string, file: string, bytes: Buffer): void {
  if (bytes.length > MAX_FILE_BYTES) throw new Refusal(`${file} would grow too large to read. Shorten it first.`);
  writeAtomically(join(root, file), bytes);
}

/** Rewrites one entry, open or closed, from its text at the time of the write. */
export function editEntry(root: string, id: string, edit: (current: Handoff) => Buffer): void {
  withLogLock(root, () => {
    for (const file of [LOG_FILE, closedFile(id)]) {
      const log = readLog(root, file);
      const span = entrySpans(log, file).find((candidate) => candidate.id === id);
      if (!span) continue;
      const current = parseEntry(id, log.subarray(span.start, span.end));
      const edited = edit(current);
      if (!edited.equals(current.bytes)) writeLog(root, file, replaceEntry(log, span, edited));
      return;
    }
    throw new Refusal(`The handoff ${id} is no longer in ${LOG_FILE}. Restore it from git, or open a new one.`);
  });
}

export function addNote(project: Project, id: string, text: string, by: string = callingAgent() ?? USER): void {
  const note = bullet(`${timestamp()} ${by}: ${maskSecrets(project, text).trim()}`);
  editEntry(project.root, id, ({ bytes }) => appendItem(bytes, NOTES_HEADING, note));
}

export function withImplementer({ bytes, implementers }: Handoff, agent: string): Buffer {
  return setField(bytes, 'Implementers', [...new Set([...implementers, agent])].join(', '));
}

export function addImplementer({ root }: Pick<Project, 'root'>, id: string, agent: string): void {
  editEntry(root, id, (handoff) => withImplementer(handoff, agent));
}

export function updateOthersEdits(root: string, id: string, update: (paths: string[]) => string[]): void {
  editEntry(root, id, ({ bytes, othersEdits }) =>
    setField(bytes, OTHERS_EDITS_LABEL, update(othersEdits).map(code).join(', ')),
  );
}
