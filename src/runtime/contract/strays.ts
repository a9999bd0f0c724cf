// Which files of a change break the scope.
import type { Change } from './change.ts';
import type { Entry } from './git-tree.ts';
import { type Handoff, type Origin, oldestOf } from './handoff.ts';
import { type ChangedFile, outsideBounds } from './scope.ts';
import { changedFile } from './snapshot.ts';
import type { Edit } from './working-tree.ts';

const CONTENT_ID_LENGTH = 16;

/** A short id of a file's content, or an empty string for a deleted file. */
function contentId(entry: Entry): string {
  return entry.slice(entry.indexOf(' ') + 1).slice(0, CONTENT_ID_LENGTH);
}

/** The present content of the chosen files, in the form that an entry's origin keeps. */
export function changedContent(edits: Map<string, Edit>, isChosen: (file: ChangedFile) => boolean): Origin['changed'] {
  const chosen = [...edits].filter((edit) => isChosen(changedFile(edit)));
  return Object.fromEntries(chosen.map(([path, { to }]) => [path, contentId(to)]));
}

/** The files that no handoff allows, and that were not an unbound agent's edits. */
export function outsideScope(files: ChangedFile[], handoffs: Handoff[]): ChangedFile[] {
  const othersEdits = new Set(handoffs.flatMap((handoff) => handoff.othersEdits));
  return outsideBounds(files, handoffs).filter(({ path }) => !othersEdits.has(path));
}

/** The change's files that break the scope. One that was changed before the handoff counts only if changed again. */
export function straysOf({ files, edits }: Change, handoffs: Handoff[]): ChangedFile[] {
  const oldest = oldestOf(handoffs);
  if (!oldest) return [];
  const earlier = new Map(Object.entries(oldest.origin?.changed ?? {}));
  return outsideScope(files, handoffs).filter(({ path }) => earlier.get(path) !== contentId(edits.get(path)?.to ?? ''));
}
