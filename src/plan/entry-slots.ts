import { HARNESS_DIR } from '../base/layout.ts';
import { isObject, type Json, type JsonObject, sameJson, valueAt } from '../formats/json-value.ts';
import type { RecordedEntry } from './lock.ts';
import type { JsonEntry } from './wanted.ts';

type Entry = JsonEntry | RecordedEntry;

/** What stays the same about an entry from one version to the next. */
export function identity(entry: Entry): string {
  return JSON.stringify([entry.kind, entry.at, entry.kind === 'item' && (entry.id ?? entry.value)]);
}

export function describeEntry({ kind, at, value }: Entry): string {
  if (kind === 'key') return at.join('.');
  return `${typeof value === 'string' ? value : 'our entry'} in ${at.join('.')}`;
}

const OUR_FILE = new RegExp(`\\${HARNESS_DIR}/[\\w.*-]+`);

/** The file of ours that an object such as a hook names. It tells that object apart even after an edit. */
export function signature(value: Json | undefined): string | undefined {
  return isObject(value) ? OUR_FILE.exec(JSON.stringify(value))?.[0] : undefined;
}

/** A place in the document that holds an entry's value. */
export interface Slot {
  value: Json;
  /** Replaces the value; undefined takes it out. */
  set(value: Json | undefined): void;
}

function containerAt(document: JsonObject, path: readonly string[], empty: Json): Json {
  let container: Json = document;
  for (const [i, key] of path.entries()) {
    const parent = container as JsonObject;
    parent[key] ??= i === path.length - 1 ? empty : Object.create(null);
    container = parent[key] as Json;
  }
  return container;
}

function itemSlot(items: Json[], value: Json): Slot {
  const slot: Slot = {
    value,
    set(next) {
      if (sameJson(next, slot.value)) return;
      items.splice(items.indexOf(slot.value), 1, ...(next === undefined ? [] : [next]));
      if (next !== undefined) slot.value = next;
    },
  };
  return slot;
}

function keySlot(parent: JsonObject, key: string): Slot {
  return {
    value: parent[key] as Json,
    set(next) {
      if (next === undefined) delete parent[key];
      else parent[key] = next;
    },
  };
}

/** Finds entries in the document by identity. `versions` holds each entry as last written and as now wanted. */
export function findSlots(document: JsonObject, versions: Entry[]): Map<string, Slot> {
  const slots = new Map<string, Slot>();
  const claimed = new Set<Json>();
  const isEdited = (item: Json, value: Json): boolean => {
    const sign = signature(value);
    return sign !== undefined && JSON.stringify(item).includes(sign);
  };
  // Exact matches go first, so that an edited entry never claims the place of an unedited one.
  const ids = versions.map(identity);
  for (const matches of [sameJson, isEdited]) {
    for (const [i, entry] of versions.entries()) {
      const id = ids[i] as string;
      const found = slots.has(id) ? undefined : valueAt(document, entry.at);
      if (found === undefined) continue;
      if (entry.kind === 'key') {
        slots.set(id, keySlot(valueAt(document, entry.at.slice(0, -1)) as JsonObject, entry.at.at(-1) as string));
      } else if (Array.isArray(found)) {
        const item =
          found.includes(entry.value) && typeof entry.value === 'string'
            ? entry.value
            : found.find((candidate) => !claimed.has(candidate) && matches(candidate, entry.value));
        if (item === undefined) continue;
        if (typeof item === 'object') claimed.add(item);
        slots.set(id, itemSlot(found, item));
      }
    }
  }
  return slots;
}

/** Deletes further copies of hooks that are in `slots`, such as a merge of two branches leaves. */
export function dropRepeats(document: JsonObject, versions: Entry[], slots: Map<string, Slot>): void {
  const claimed = new Set([...slots.values()].map(({ value }) => value));
  for (const entry of versions.filter((entry) => signature(entry.value) && slots.has(identity(entry)))) {
    const items = valueAt(document, entry.at);
    if (entry.kind === 'key' || !Array.isArray(items)) continue;
    items.splice(0, items.length, ...items.filter((item) => claimed.has(item) || !sameJson(item, entry.value)));
  }
}

/** Adds an entry. An item goes next to our other items in its array, so that they keep the wanted order. */
export function addEntry(document: JsonObject, entry: JsonEntry, previous?: Slot, next?: Slot): Slot {
  if (entry.kind === 'key') {
    const parent = containerAt(document, entry.at.slice(0, -1), Object.create(null)) as JsonObject;
    parent[entry.at.at(-1) as string] = entry.value;
    return keySlot(parent, entry.at.at(-1) as string);
  }
  const items = containerAt(document, entry.at, []) as Json[];
  const alone = entry.first ? 0 : items.length;
  items.splice(previous ? items.indexOf(previous.value) + 1 : next ? items.indexOf(next.value) : alone, 0, entry.value);
  return itemSlot(items, entry.value);
}
