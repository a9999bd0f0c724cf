import { getNodeValue, type Node } from 'jsonc-parser';
import { endOf, gapsOf, holdsComments, joinMembers, type Member } from './json-container.ts';
import { fitsLine, type JsonStyle, printValue } from './json-print.ts';
import { isObject, type Json, type JsonObject, sameJson } from './json-value.ts';
import { eolOf } from './lines.ts';

/**
 * For each container that was empty or on one line before it grew, the text that stood between its members. With
 * this a later patch that takes the additions out gives back the same bytes.
 */
export type Layouts = Record<string, string[]>;

interface Patch {
  source: string;
  style: JsonStyle;
  layouts: Layouts;
}

type Path = readonly (string | number)[];

/** Where a value stands: its path, its line's indentation, and the other columns in use on that line. */
interface Place {
  path: Path;
  indent: string;
  taken: number;
}

function pointer(path: Path): string {
  return `/${path.join('/')}`;
}

/** Whether the container was there, and empty, before a patch filled it. */
export function wasEmpty(layouts: Layouts, path: Path): boolean {
  return layouts[pointer(path)]?.length === 1;
}

/** For each wanted member, the index of the existing one that it continues, or -1 for a new one. */
function align(members: Node[], value: Json[] | JsonObject): [key: string | number, index: number][] {
  if (isObject(value)) {
    const indexes = new Map<string, number>(members.map((member, i) => [member.children?.[0]?.value, i]));
    const kept = [...indexes].filter(([key]) => Object.hasOwn(value, key));
    return [...kept, ...Object.keys(value).flatMap((key): [string, number][] => (indexes.has(key) ? [] : [[key, -1]]))];
  }
  const old = members.map((member) => JSON.stringify(getNodeValue(member)));
  const next = value.map((item) => JSON.stringify(item));
  const [inOld, inNext] = [new Set(old), new Set(next)];
  let cursor = 0;
  return next.map((item, i) => {
    const same = inOld.has(item) ? old.indexOf(item, cursor) : -1;
    const isChangedInPlace = cursor < old.length && !inNext.has(old[cursor] as string);
    const index = same < 0 && isChangedInPlace ? cursor : same;
    if (index >= 0) cursor = index + 1;
    return [i, index];
  });
}

function rewriteMembers(patch: Patch, node: Node, value: Json[] | JsonObject, path: Path, indent: string): Member[] {
  const { source, style } = patch;
  return align(node.children ?? [], value).map(([key, index], position, all) => {
    const member = node.children?.[index];
    const old = member?.type === 'property' ? member.children?.[1] : member;
    const newLabel = typeof key === 'string' ? `${JSON.stringify(key)}:${style.unit && ' '}` : '';
    const label = member ? source.slice(member.offset, old?.offset) : newLabel;
    const taken = label.length + Number(position < all.length - 1);
    const child = (value as JsonObject)[key] as Json;
    const text = old
      ? rewrite(patch, old, child, { path: [...path, key], indent, taken })
      : printValue(child, style, indent, taken);
    return { index, text: label + text };
  });
}

function rewriteContainer(
  patch: Patch,
  node: Node,
  value: Json[] | JsonObject,
  { path, indent, taken }: Place,
): string {
  const { source, style, layouts } = patch;
  const original = source.slice(node.offset, endOf(node));
  const enclose = (inside: string): string => `${original[0]}${inside}${original.at(-1)}`;
  const gaps = gapsOf(source, node);
  const isPlain = !holdsComments(gaps);
  const key = pointer(path);
  if (gaps.length === 1 && isPlain) {
    layouts[key] ??= gaps;
    return printValue(value, style, indent, taken);
  }

  const inner = /\n([ \t]*)$/.exec(gaps.at(-2) ?? '')?.[1] ?? indent + style.unit;
  const members = rewriteMembers(patch, node, value, path, inner);
  const isBroken = gaps.some((gap) => gap.includes('\n'));
  const joined = enclose(joinMembers(gaps, members, isBroken ? style.eol + inner : style.unit && ' '));
  if (!isPlain) return joined;

  if (joined.length < original.length) {
    const old = layouts[key];
    if (old?.length !== members.length + 1 || members.some(({ text }) => text.includes('\n'))) return joined;
    delete layouts[key];
    return enclose(old.map((gap, i) => gap + (members[i]?.text ?? '')).join(''));
  }
  if (original.includes('\n') || !style.unit) return joined;
  layouts[key] ??= gaps;
  if (fitsLine(joined, indent, taken)) return joined;
  return enclose(members.map(({ text }) => style.eol + inner + text).join(',') + style.eol + indent);
}

function rewrite(patch: Patch, node: Node, value: Json, place: Place): string {
  if (sameJson(getNodeValue(node), value)) return patch.source.slice(node.offset, endOf(node));
  const keepsItsType = (node.type === 'object' && isObject(value)) || (node.type === 'array' && Array.isArray(value));
  return keepsItsType
    ? rewriteContainer(patch, node, value, place)
    : printValue(value, patch.style, place.indent, place.taken);
}

function styleOf(source: string, root: Node): JsonStyle {
  const first = root.children?.[0];
  const isMinified = first && !/\s/.test(gapsOf(source, root).join('') + source.charAt((first.colonOffset ?? 0) + 1));
  const unit = /\n([ \t]+)"/.exec(source)?.[1] ?? '  ';
  return { unit: isMinified ? '' : unit, eol: eolOf(source) };
}

/**
 * Changes a JSON text to hold `value`, touching only the members that differ. Order, spacing, comments and the
 * spelling of values stay, and additions follow the text's own indentation.
 */
export function patchJson(
  source: string,
  root: Node,
  value: Json,
  known: Layouts = {},
): { text: string; layouts: Layouts } {
  const patch = { source, style: styleOf(source, root), layouts: { ...known } };
  const text = rewrite(patch, root, value, { path: [], indent: '', taken: 0 });
  return { text: source.slice(0, root.offset) + text + source.slice(endOf(root)), layouts: patch.layouts };
}
