import { HANDOFFS_DIR, HARNESS_DIR, NOTES_DIR, SPECS_DIR } from '../base/layout.ts';
import { plainText } from '../base/text-file.ts';
import { bomOf, withEolOf } from '../formats/lines.ts';
import { contentHash, exactHash, sameContent } from '../formats/same-content.ts';
import { conflict, editableText, type FileCase, type Outcome, type Remark, upgradeText } from './outcome.ts';

const DELETED: Remark[] = [{ kind: 'deleted', message: 'you deleted it' }];
const YOUR_EDITS: Remark = { kind: 'kept', message: 'your edits' };
const EDITED: Remark[] = [{ kind: 'kept', message: 'you have written in it' }];

/** Not even `--force` replaces what is in these. */
const USERS_FOLDERS = [NOTES_DIR, SPECS_DIR, HANDOFFS_DIR];

export function planSeed({ path, wanted, record, bytes, choice }: FileCase<'seed'>): Outcome {
  if (!wanted) {
    if (!bytes) return {};
    return contentHash(path, bytes.toString()) === record?.hash ? { after: null } : { remarks: EDITED };
  }
  const fresh = (): Outcome => ({ after: wanted.text, record: { kind: 'seed', hash: contentHash(path, wanted.text) } });
  if (bytes && choice.force && !USERS_FOLDERS.some((dir) => path.startsWith(`${dir}/`))) return fresh();
  // With the lock lost, one that is still as we wrote it can be told from the user's.
  if (bytes)
    return { record: record ?? (sameContent(path, bytes.toString(), wanted.text) ? fresh().record : undefined) };
  if (!record || choice.restore) return fresh();
  // A personal file is missing from every fresh clone, which is no deletion and must not change the shared lock.
  return wanted.personal ? { after: wanted.text, record } : { record, remarks: DELETED };
}

/** Too large to hash by content on every install, so a formatter's changes to these look like edits. */
function isRuntime(path: string): boolean {
  return path.startsWith(`${HARNESS_DIR}/`) && path.endsWith('.cjs');
}

export function planGenerated({ path, wanted, record: last, bytes }: FileCase<'generated'>): Outcome {
  const hash = (text: string): string => (isRuntime(path) ? exactHash(text) : contentHash(path, text));
  const text = bytes && plainText(bytes.toString());
  const isEdited = (): boolean => text !== undefined && hash(text) !== last?.hash;
  if (!wanted) return !isRuntime(path) && isEdited() ? { remarks: EDITED } : { after: null };
  const record = { kind: 'generated', hash: hash(wanted.text) } as const;
  const isCurrent = last?.hash === record.hash ? sameContent(path, text ?? '', wanted.text) : text === wanted.text;
  return bytes && isCurrent ? { record } : { after: wanted.text, record, backup: isEdited() };
}

export function planManaged(file: FileCase<'managed'>): Outcome {
  const { path, wanted, record: last, bytes, choice } = file;
  if (!wanted) {
    if (!bytes) return {};
    return last && sameContent(path, bytes.toString(), last.text) ? { after: null } : { remarks: EDITED };
  }
  const record = { kind: 'managed', text: wanted.text } as const;
  if (!bytes) return last && !choice.restore ? { record, remarks: DELETED } : { after: wanted.text, record };
  if (choice.force || (!last && choice.takeNew)) return { after: wanted.text, record, backup: true };
  if (!last) {
    if (sameContent(path, bytes.toString(), wanted.text)) return { record };
    return { remarks: [{ kind: 'kept', message: 'your own file has this name; --take-new replaces it with ours' }] };
  }
  const remarks = sameContent(path, bytes.toString(), last.text) ? [] : [YOUR_EDITS];
  if (last.text === wanted.text) return { record, remarks };

  const onDisk = editableText(path, bytes);
  const mine = plainText(onDisk);
  const { text, clashes, backup } = upgradeText(file, last.text, mine, wanted.text);
  if (clashes.length > 0) return { record: last, remarks: [conflict(clashes)] };
  return {
    after: text === mine ? undefined : bomOf(onDisk) + withEolOf(onDisk, text),
    record,
    backup,
    remarks: text === wanted.text ? [] : remarks,
  };
}
