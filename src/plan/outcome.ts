import { isUtf8 } from 'node:buffer';
import { Refusal } from '../base/refusal.ts';
import { type Clash, mergeText } from '../formats/merge.ts';
import { sameContent } from '../formats/same-content.ts';
import type { LockRecord } from './lock.ts';
import type { Wanted } from './wanted.ts';

/** What the user has decided about one file. */
export interface Choice {
  force?: boolean;
  keepMine?: boolean;
  takeNew?: boolean;
  restore?: boolean;
}

/** The three versions of one file. Without `wanted` it is to be taken out. */
export interface FileCase<Kind extends Wanted['kind'] = Wanted['kind']> {
  path: string;
  wanted: (Wanted & { kind: Kind }) | undefined;
  record: (LockRecord & { kind: Kind }) | undefined;
  bytes: Buffer | undefined;
  choice: Choice;
}

export type Remark =
  | { kind: 'conflict'; message: string; clashes: Clash[] }
  /** Something of ours that the user deleted, and that stays deleted. */
  | { kind: 'deleted'; message: string }
  /** Something of the user's that stays where we would have written or deleted. */
  | { kind: 'kept'; message: string }
  | { kind: 'note'; message: string };

export interface Outcome {
  /** The file's new text; null deletes it, and undefined leaves it. */
  after?: string | null;
  record?: LockRecord;
  remarks?: Remark[];
  /** The change replaces something that the user wrote. */
  backup?: boolean;
}

/** The text of a file that is to be edited, BOM and line endings included. */
export function editableText(path: string, bytes: Buffer): string {
  if (isUtf8(bytes) && !bytes.includes(0)) return bytes.toString();
  throw new Refusal(`${path} is not UTF-8 text, so editing it could damage it. Save it as UTF-8.`);
}

export function conflict(clashes: Clash[]): Remark {
  return { kind: 'conflict', message: 'you and the new version changed the same lines', clashes };
}

/**
 * Brings the user's version of a text of ours up to date. `base` comes back as what the lock is to hold: during a
 * conflict that is still the old text, which is why the conflict shows on every run.
 */
export function upgradeText(
  { path, choice }: Pick<FileCase, 'path' | 'choice'>,
  base: string | undefined,
  mine: string,
  next: string,
): { text: string; base: string | undefined; clashes: Clash[]; backup?: boolean } {
  if (choice.force || base === mine) return { text: next, base: next, clashes: [] };
  if (sameContent(path, mine, next)) return { text: mine, base: next, clashes: [] };
  const { text, clashes } =
    base === undefined
      ? { text: next, clashes: [{ line: 1, yours: mine, new: next }] }
      : mergeText(path, base, mine, next);
  if (clashes.length === 0 || choice.takeNew) return { text, base: next, clashes: [], backup: clashes.length > 0 };
  return choice.keepMine ? { text: mine, base: next, clashes: [] } : { text: mine, base, clashes };
}
