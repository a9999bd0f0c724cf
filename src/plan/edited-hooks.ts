// Taking out an entry of ours that the user has edited.
import { isObject, type Json, sameJson } from '../formats/json-value.ts';
import { signature } from './entry-slots.ts';

function hooksOf(group: Json): Json[] {
  return isObject(group) && Array.isArray(group.hooks) ? group.hooks : [];
}

function isAmong(hook: Json, group: Json): boolean {
  return hooksOf(group).some((other) => sameJson(hook, other));
}

/** Whether a hook runs just what ours does. With another timeout or matcher it is still ours, and dead without us. */
function runsTheSame(ours: Json, hook: Json): boolean {
  if (!isObject(ours) || !isObject(hook) || !ours.command || !signature(hook)) return false;
  return sameJson(ours.command, hook.command) && sameJson(ours.args, hook.args);
}

/** What is the user's in an entry that they edited, such as their own hook in our group; undefined for nothing. */
export function usersPart(base: Json, mine: Json): Json | undefined {
  if (runsTheSame(base, mine)) return undefined;
  if (!isObject(mine) || hooksOf(mine).length === 0) return mine;
  const hooks = hooksOf(mine).filter((hook) => !hooksOf(base).some((our) => runsTheSame(our, hook)));
  return hooks.length > 0 ? { ...mine, hooks } : undefined;
}

/** Whether leaving only `left` of an edited entry drops something that the user typed. */
export function dropsEdits(base: Json, mine: Json, left: Json | undefined): boolean {
  return left === undefined || hooksOf(mine).some((hook) => !isAmong(hook, left) && !isAmong(hook, base));
}
