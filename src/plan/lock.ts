import { join } from 'node:path';
import * as v from 'valibot';
import { LOCAL_DIR, LOCK_FILE } from '../base/layout.ts';
import { Refusal } from '../base/refusal.ts';
import { readText } from '../base/text-file.ts';
import type { Json } from './wanted.ts';

export const LOCK_VERSION = 1;

/** Holds the records of files that git ignores. In the shared lock they would look deleted in every other clone. */
export const LOCAL_LOCK_FILE = `${LOCAL_DIR}/lock.json`;

const flag = v.optional(v.literal(true));
const strings = v.array(v.string());

const entrySchema = v.object({
  kind: v.picklist(['key', 'item']),
  at: v.pipe(strings, v.minLength(1)),
  id: v.optional(v.string()),
  value: v.custom<Json>((value) => value !== undefined),
  /** The user had the same entry first, so removal leaves it. */
  theirs: flag,
});

const recordSchema = v.variant('kind', [
  v.object({ kind: v.literal('seed'), hash: v.string() }),
  v.object({ kind: v.literal('generated'), hash: v.string() }),
  v.object({ kind: v.literal('managed'), text: v.string() }),
  v.object({
    kind: v.picklist(['block', 'toml']),
    blocks: v.record(v.string(), v.string()),
    created: flag,
    /** The user's text had no final newline. */
    unterminated: flag,
  }),
  v.object({
    kind: v.literal('entries'),
    entries: v.array(entrySchema),
    layouts: v.optional(v.record(v.string(), strings)),
    comments: flag,
    created: flag,
    /** The user's file held no JSON value. */
    blank: flag,
  }),
]);

const lockSchema = v.object({
  version: v.literal(LOCK_VERSION),
  installer: v.string(),
  /** Folders that were there, and empty, before we put files in them. */
  emptyFolders: v.optional(strings),
  files: v.record(v.string(), recordSchema),
});

/** What was last generated at one path, and what it takes to undo it. */
export type LockRecord = v.InferOutput<typeof recordSchema>;
export type RecordedEntry = v.InferOutput<typeof entrySchema>;
export type Lock = v.InferOutput<typeof lockSchema>;

/** Semantic versioning's order, in which a prerelease comes before its release. */
export function isNewer(version: string, than: string): boolean {
  const parts = (text: string): [string, string] => {
    const [, release = '', prerelease] = /^([^-+]*)(?:-([^+]*))?/.exec(text) ?? [];
    return [release, prerelease ?? '~'];
  };
  const key = (text: string): string =>
    parts(text)
      .map((part) => part.replace(/\d+/g, (n) => n.padStart(12, '0')))
      .join(' ');
  return key(version) > key(than);
}

/** The project's lock, or undefined where nothing is installed. */
export function readLock(root: string, path: string = LOCK_FILE): Lock | undefined {
  const damaged = (how: string): Refusal =>
    new Refusal(`${path} is damaged${how}. Restore it from version control, or delete it and run again.`);
  const text = readText(join(root, path));
  if (!text?.trim()) return undefined;
  const json = v.safeParse(v.pipe(v.string(), v.parseJson()), text);
  if (!json.success) throw damaged(/^<{7} /m.test(text) ? ' by a merge conflict' : '');
  const value = json.output as { version?: unknown; installer?: unknown } | null;
  const writer = typeof value?.installer === 'string' ? value.installer : '';
  if (Number(value?.version) > LOCK_VERSION || isNewer(writer, PACKAGE_VERSION)) {
    throw new Refusal(
      `${path} was written by a newer create-agent-harness (${writer}, lock format ${value?.version}); ` +
        `this is ${PACKAGE_VERSION}. Run the newer version.`,
    );
  }
  const result = v.safeParse(lockSchema, value);
  if (result.success) return result.output;
  throw damaged(` at ${v.getDotPath(result.issues[0]) ?? 'the top level'}`);
}
