import { findNodeAtLocation, getNodeValue, type Node } from 'jsonc-parser';
import { gapsOf, holdsComments } from '../formats/json-container.ts';
import { parseJson } from '../formats/json-parse.ts';
import { type Layouts, patchJson, wasEmpty } from '../formats/json-patch.ts';
import { printJson } from '../formats/json-print.ts';
import { CLASH, type Json, type JsonObject, mergeJson, sameJson, valueAt } from '../formats/json-value.ts';
import { eolOf, lineAt, TextFault } from '../formats/lines.ts';
import { dropsEdits, usersPart } from './edited-hooks.ts';
import { addEntry, describeEntry, dropRepeats, findSlots, identity, type Slot, signature } from './entry-slots.ts';
import type { RecordedEntry } from './lock.ts';
import { type Choice, conflict, editableText, type FileCase, type Outcome, type Remark } from './outcome.ts';
import type { JsonEntry } from './wanted.ts';

/** A JSON file in the course of being planned. `document` is changed in place, then patched into `source`. */
interface Draft {
  source: string;
  root: Node;
  document: JsonObject;
  slots: Map<string, Slot>;
  choice: Choice;
  remarks: Remark[];
  deleted: JsonEntry[];
  backup: boolean;
}

function checkShape({ source, root }: Draft, { kind, at }: JsonEntry): void {
  for (let depth = 1; depth <= at.length - Number(kind === 'key'); depth++) {
    const node = findNodeAtLocation(root, at.slice(0, depth));
    const type = depth === at.length ? 'array' : 'object';
    if (node && node.type !== type) {
      throw new TextFault(
        lineAt(source, node.offset),
        `"${at.slice(0, depth).join('.')}" must be an ${type}. Correct it.`,
      );
    }
  }
}

function retire(draft: Draft, entry: RecordedEntry): void {
  const slot = draft.slots.get(identity(entry));
  if (!slot || entry.theirs) return;
  const isEdited = !sameJson(slot.value, entry.value) && !draft.choice.force;
  const left = isEdited ? usersPart(entry.value, slot.value) : undefined;
  slot.set(left);
  if (!isEdited) return;
  const edited = `you edited ${describeEntry(entry)}`;
  draft.backup ||= dropsEdits(entry.value, slot.value, left);
  if (left === undefined) {
    draft.remarks.push({ kind: 'note', message: `${edited}. It goes with its script, and is in the backup` });
  } else {
    const warning = signature(left) ? `; it still names ${signature(left)}, so change or delete it` : '';
    draft.remarks.push({ kind: 'kept', message: edited + warning });
  }
}

/** Takes out the containers that we made for an entry, once they hold nothing. */
function prune({ source, root, document }: Draft, at: string[], layouts: Layouts): void {
  for (let depth = at.length; depth > 0; depth--) {
    const path = at.slice(0, depth);
    const [value, node] = [valueAt(document, path), findNodeAtLocation(root, path)];
    if (value === undefined) continue;
    const isEmpty = typeof value === 'object' && value !== null && Object.keys(value).length === 0;
    if (!isEmpty || wasEmpty(layouts, path) || !node?.children?.length || holdsComments(gapsOf(source, node))) return;
    delete (valueAt(document, path.slice(0, -1)) as JsonObject)[at[depth - 1] as string];
  }
}

function recorded(entry: JsonEntry, theirs?: true): RecordedEntry {
  return {
    kind: entry.kind,
    at: entry.at,
    id: entry.kind === 'item' ? entry.id : undefined,
    value: entry.value,
    theirs,
  };
}

/** Brings an entry that is in the file up to date, and returns what the lock is to hold for it. */
function upgrade(
  draft: Draft,
  entry: JsonEntry,
  slot: Slot,
  last: RecordedEntry | undefined,
): RecordedEntry | undefined {
  const { choice } = draft;
  const isOurs = last ? !last.theirs : signature(slot.value) !== undefined;
  if (!isOurs) {
    const message = `your own ${describeEntry(entry)}`;
    if (!sameJson(slot.value, entry.value)) draft.remarks.push({ kind: 'kept', message });
    return entry.kind === 'item' ? recorded(entry, true) : undefined;
  }
  const base = choice.force ? slot.value : (last?.value ?? entry.value);
  const merged = mergeJson(base, slot.value, entry.value, false);
  if (merged !== CLASH) slot.set(merged);
  else if (choice.takeNew) {
    slot.set(mergeJson(base, slot.value, entry.value, true) as Json);
    draft.backup = true;
  } else if (!choice.keepMine) {
    const line = lineAt(draft.source, findNodeAtLocation(draft.root, entry.at)?.offset ?? 0);
    draft.remarks.push(conflict([{ line, yours: printJson(slot.value), new: printJson(entry.value) }]));
    return last;
  }
  return recorded(entry);
}

function install(draft: Draft, wanted: JsonEntry[], known: Map<string, RecordedEntry>): RecordedEntry[] {
  const rows = wanted.map((entry) => {
    const [slot, last] = [draft.slots.get(identity(entry)), known.get(identity(entry))];
    const run = JSON.stringify([entry.at, entry.kind === 'item' && entry.first === true]);
    return { entry, slot, last, run, ours: last && !last.theirs ? slot : undefined };
  });
  const latest = new Map<string, Slot>();
  return rows.flatMap(({ entry, slot, last, run, ours }, i) => {
    if (ours) latest.set(run, ours);
    if (slot) return upgrade(draft, entry, slot, last) ?? [];
    if (last && !draft.choice.restore) {
      draft.deleted.push(entry);
      return recorded(entry, last.theirs);
    }
    const previous = latest.get(run);
    const next = previous ? undefined : rows.slice(i).find((other) => other.ours && other.run === run)?.ours;
    latest.set(run, addEntry(draft.document, entry, previous, next));
    return recorded(entry);
  });
}

function deletions(entries: JsonEntry[], hasFile: boolean): Remark[] {
  if (entries.length === 0) return [];
  const named = entries.slice(0, 3).map(describeEntry).join(', ');
  const more = entries.length > 3 ? ` and ${entries.length - 3} more` : '';
  return [{ kind: 'deleted', message: `you deleted ${hasFile ? named + more : 'it'}` }];
}

export function planEntries({ path, wanted, record, bytes, choice }: FileCase<'entries'>): Outcome {
  const before = bytes ? editableText(path, bytes) : '';
  const isBlank = !before.trim();
  const source = isBlank ? `${before}{}${eolOf(before)}` : before;
  const comments = (wanted ? wanted.comments : record?.comments) || undefined;
  const root = parseJson(source, { comments });
  const document: JsonObject = getNodeValue(root);

  const entries = new Map(wanted?.entries.map((entry) => [identity(entry), entry]));
  const known = new Map(record?.entries.map((entry) => [identity(entry), entry]));
  const stale = [...known].flatMap(([id, entry]) => (entries.has(id) ? [] : [entry]));
  const draft: Draft = {
    source,
    root,
    document,
    slots: findSlots(document, [...known.values()]),
    choice,
    remarks: [],
    deleted: [],
    backup: false,
  };
  for (const entry of entries.values()) checkShape(draft, entry);
  dropRepeats(document, [...known.values(), ...entries.values()], draft.slots);
  for (const entry of stale) retire(draft, entry);
  const current = [...known].flatMap(([id, entry]) => (entries.has(id) ? [entry] : []));
  draft.slots = findSlots(document, [...current, ...entries.values()]);
  const records = install(draft, [...entries.values()], known);
  for (const { at } of stale) prune(draft, at, record?.layouts ?? {});

  const { text, layouts } = patchJson(source, root, document, record?.layouts);
  const created = record?.created ?? (!bytes && text !== source ? true : undefined);
  const blank = record?.blank ?? (bytes && isBlank && text !== source ? true : undefined);
  const isEmptied = (created || blank) && /^\s*\{\}\s*$/.test(text);
  const emptied = created ? null : text.replace(/\{\}(?:\r?\n)?/, '');
  return {
    after: text === source ? undefined : isEmptied ? emptied : text,
    record: records.length > 0 ? { kind: 'entries', comments, created, blank, layouts, entries: records } : undefined,
    remarks: [...draft.remarks, ...deletions(draft.deleted, bytes !== undefined)],
    backup: draft.backup,
  };
}
