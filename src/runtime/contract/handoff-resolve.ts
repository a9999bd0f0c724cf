import { LOG_FILE } from '../../base/layout.ts';
import { EXIT_DONE } from '../../base/refusal.ts';
import { report } from '../command.ts';
import type { Project } from '../project.ts';
import { mergeEntries } from './entry-merge.ts';
import { withLogLock, writeLog } from './handoff-edits.ts';
import { closedFile, entrySpans, openHandoffs, readLog } from './log.ts';
import { removeEntry, replaceEntry } from './log-edits.ts';
import { mergeLog } from './log-merge.ts';
import { parseOptions } from './options.ts';

/** An entry that one branch closed stays closed, and its file gains what the other branch added to it. */
function withoutClosed(root: string, merged: Buffer): Buffer {
  return entrySpans(merged, LOG_FILE).reduceRight((log, span) => {
    const file = closedFile(span.id);
    const closed = readLog(root, file);
    const [copy] = entrySpans(closed, file);
    if (!copy) return log;
    const whole = mergeEntries(
      closed.toString('latin1', copy.start, copy.end),
      log.toString('latin1', span.start, span.end),
    );
    writeLog(root, file, replaceEntry(closed, copy, Buffer.from(whole, 'latin1')));
    return removeEntry(log, span);
  }, merged);
}

export function resolveCommand({ root }: Project, args: string[]): number {
  const { json } = parseOptions(args, {});
  const resolved = withLogLock(root, () => {
    const merged = mergeLog(readLog(root));
    if (merged) writeLog(root, LOG_FILE, withoutClosed(root, merged));
    return merged !== undefined;
  });
  const open = openHandoffs(root).map(({ id }) => id);
  const done = `Resolved ${LOG_FILE}, with ${open.length} open. Read it over, then: git add ${LOG_FILE}`;
  report(json, { resolved, open }, resolved ? done : `${LOG_FILE} has no merge conflict.`);
  return EXIT_DONE;
}
