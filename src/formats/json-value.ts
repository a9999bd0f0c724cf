export type JsonObject = { [key: string]: Json };
export type Json = string | number | boolean | null | Json[] | JsonObject;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Equality of JSON values, in which the order of keys does not count. */
export function sameJson(a: unknown, b: unknown): boolean {
  if (Array.isArray(a) && Array.isArray(b)) return a.length === b.length && a.every((item, i) => sameJson(item, b[i]));
  if (!isObject(a) || !isObject(b)) return a === b;
  const keys = Object.keys(a);
  return keys.length === Object.keys(b).length && keys.every((key) => sameJson(a[key], valueAt(b, [key])));
}

export function valueAt(root: unknown, path: readonly string[]): Json | undefined {
  const step = (value: unknown, key: string): unknown =>
    isObject(value) && Object.hasOwn(value, key) ? value[key] : undefined;
  return path.reduce(step, root) as Json | undefined;
}

export const CLASH = Symbol('both sides changed the same value');
type Merged = Json | undefined | typeof CLASH;

/** A three-way merge of values, where undefined is an absent one. `prefer` settles a clash in favour of `next`. */
export function mergeJson(
  base: Json | undefined,
  mine: Json | undefined,
  next: Json | undefined,
  prefer: boolean,
): Merged {
  if (sameJson(base, mine)) return next;
  if (sameJson(base, next) || sameJson(mine, next)) return mine;
  if (isObject(base) && isObject(mine) && isObject(next)) {
    const pairs = Object.keys({ ...mine, ...next }).map((key) => [
      key,
      mergeJson(base[key], mine[key], next[key], prefer),
    ]);
    if (pairs.some(([, value]) => value === CLASH)) return CLASH;
    return Object.fromEntries(pairs.filter(([, value]) => value !== undefined));
  }
  if (Array.isArray(base) && Array.isArray(mine) && Array.isArray(next) && base.length === next.length) {
    const items: Merged[] = [...mine];
    for (const [i, old] of base.entries()) {
      const unedited = mine.findIndex((item) => sameJson(item, old));
      const at = unedited < 0 ? i : unedited;
      items[at] = mergeJson(old, mine[at], next[i], prefer);
    }
    return items.includes(CLASH) ? CLASH : (items.filter((item) => item !== undefined) as Json[]);
  }
  return prefer ? next : CLASH;
}
