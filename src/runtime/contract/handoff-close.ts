import { LOG_FILE } from '../../base/layout.ts';
import { EXIT_DONE, Refusal } from '../../base/refusal.ts';
import { report } from '../command.ts';
import { maskSecrets } from '../guard/mask.ts';
import type { Project } from '../project.ts';
import { changeOf } from './change.ts';
import { type Gate, judgeGate } from './gate.ts';
import { markGateStale } from './gate-state.ts';
import { describeGate } from './gate-text.ts';
import type { Handoff } from './handoff.ts';
import { editEntry, withLogLock, writeLog } from './handoff-edits.ts';
import { closedFile, entrySpans, readLog } from './log.ts';
import { removeEntry, setField, setOrigin } from './log-edits.ts';
import { code } from './markdown.ts';
import { parseOptions } from './options.ts';
import { ownHandoffs, requireHandoff } from './ownership.ts';
import { boundsMatcher } from './scope.ts';
import { type Snapshot, takeSnapshot } from './snapshot.ts';
import { changedContent } from './strays.ts';
import { timestamp } from './wording.ts';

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

/** The entry names the content that it closed on and goes on governing it, so closing never opens a shut gate. */
function finish(project: Project, handoff: Handoff): Gate {
  const snapshot = takeSnapshot(project);
  const gate = judgeGate(project, { snapshot, id: handoff.id });
  const content = gate.hasChange ? `, content ${code(snapshot.fingerprint)}` : '';
  fileAway(project.root, handoff.id, 'Closed', timestamp() + content);
  excuseInOthers(project, handoff, snapshot);
  return gate;
}

function abandon(project: Project, { id }: Handoff, reason: string): undefined {
  if (!reason.trim()) throw new Refusal('--abandon needs the reason, for whoever finds this work later.');
  fileAway(project.root, id, 'Abandoned', `${timestamp()} ${maskSecrets(project, reason)}`);
  markGateStale(project.root);
}

export function closeCommand(project: Project, args: string[]): number {
  const { id: wanted, json, abandon: reason } = parseOptions(args, { abandon: { type: 'string' } });
  const handoff = requireHandoff(project.root, wanted);
  const gate = reason === undefined ? finish(project, handoff) : abandon(project, handoff, reason);
  const file = closedFile(handoff.id);
  const done = `${gate ? 'Closed' : 'Abandoned'} ${handoff.id}. Its entry is now ${file}.`;
  const warning = gate?.hasChange && !gate.open ? `\nThe work is not ready to ship. ${describeGate(gate)}` : '';
  report(json, { id: handoff.id, file, gate }, done + warning);
  return EXIT_DONE;
}
