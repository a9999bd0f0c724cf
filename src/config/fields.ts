import * as v from 'valibot';

// Each setting has a default and a description, which editors show through the JSON Schema.

type Setting<Schema extends v.GenericSchema> = v.GenericSchema<v.InferInput<Schema> | undefined, v.InferOutput<Schema>>;

export function setting<Schema extends v.GenericSchema>(
  schema: Schema,
  fallback: v.InferInput<Schema>,
  description: string,
): Setting<Schema> {
  return v.optional(v.pipe(schema, v.description(description)), fallback) as Setting<Schema>;
}

export function toggle(description: string): v.GenericSchema<boolean | undefined, boolean> {
  return setting(v.boolean(), true, description);
}

export function count(fallback: number, description: string): v.GenericSchema<number | undefined, number> {
  return setting(v.pipe(v.number(), v.integer(), v.minValue(1)), fallback, description);
}

export function strings(description: string): v.GenericSchema<string[] | undefined, string[]> {
  return setting(v.array(v.pipe(v.string(), v.minLength(1))), [], description);
}

/** A group of settings that may be left out as a whole. */
export function section<Entries extends v.ObjectEntries>(
  entries: Entries,
): Setting<v.StrictObjectSchema<Entries, undefined>> {
  return v.optional(v.strictObject(entries), {} as never) as Setting<v.StrictObjectSchema<Entries, undefined>>;
}
