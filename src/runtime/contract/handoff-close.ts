import { HARNESS, LOG_FILE } from '../../base/layout.ts';
import { EXIT_DONE, EXIT_FAILED, Refusal } from '../../base/refusal.ts';
import { report } from '../command.ts';
import { maskSecrets } from '../guard/mask.ts';
import type { Project } from '../project.ts';
import { changedContent, changeOf } from './change.ts';
import { judgeGate } from './gate.ts';
import { markGateStale } from './gate-state.ts';
import { describeGate } from './gate-text.ts';
import type { Handoff } from './handoff.ts';
import { editEntry, timestamp, withLogLock, writeLog } from './handoff-edits.ts';
import { closedFile, entrySpans, readLog } from './log.ts';
import { removeEntry, setField, setOrigin } from './log-edits.ts';
import { parseOptions } from './options.ts';
import { ownHandoffs, requireHandoff } from './ownership.ts';
import { boundsMatcher } from './scope.ts';
import { type Snapshot, takeSnapshot } from './snapshot.ts';

/** The entry's own file is written first, so that a crash leaves two copies and never none. */
function fileAway(root: string, id: string, label: string, value: string): void {
  withLogLock(root, () => {
    const log = readLog(root);
    const span = entrySpans(log, LOG_FILE).find((candidate) => candidate.id === id);
    if (!span) throw new Refusal(`The handoff ${id} has just been closed by another process.`);
    writeLog(root, closedFile(id), setField(log.subarray(span.start, span.end), label, value));
    writeLog(root, LOG_FILE, removeEntry(log, span));
  });
}

/** Finished work stays in the change of the handoffs that ran beside it, and must not count against their scope. */
function excuseInOthers(project: Project, finished: Handoff, snapshot: Snapshot): void {
  for (const other of ownHandoffs(project.root)) {
    const changed = changedContent(changeOf(project, snapshot, [other]).edits, boundsMatcher(finished));
    editEntry(project.root, other.id, ({ bytes, origin }) =>
      origin ? setOrigin(bytes, { ...origin, changed: { ...origin.changed, ...changed } }) : bytes,
    );
  }
}

export function closeCommand(project: Project, args: string[]): number {
  const { root } = project;
  const { id: wanted, json, abandon } = parseOptions(args, { abandon: { type: 'string' } });
  const handoff = requireHandoff(root, wanted);
  const { id } = handoff;
  if (abandon === undefined) {
    const snapshot = takeSnapshot(project);
    const gate = judgeGate(project, { snapshot, id });
    if (!gate.open) {
      const advice = `The handoff stays open. To drop it unfinished: ${HARNESS} handoff close --abandon "<why>"`;
      report(json, { id, closed: false, gate }, `${describeGate(gate)}\n${advice}`);
      return EXIT_FAILED;
    }
    fileAway(root, id, 'Closed', timestamp());
    excuseInOthers(project, handoff, snapshot);
  } else {
    if (!abandon.trim()) throw new Refusal('--abandon needs the reason, for whoever finds this work later.');
    fileAway(root, id, 'Abandoned', `${timestamp()} ${maskSecrets(project, abandon)}`);
    markGateStale(root);
  }
  const file = closedFile(id);
  report(json, { id, closed: true, file }, `${abandon ? 'Abandoned' : 'Closed'} ${id}. Its entry is now ${file}.`);
  return EXIT_DONE;
}
