import { getNodeValue, type Node } from 'jsonc-parser';
import { fitsLine, type JsonStyle, printValue } from './json-print.ts';
import { isObject, type Json, type JsonObject, sameJson } from './json-value.ts';
import { eolOf } from './lines.ts';

/**
 * For each container that was empty, or that outgrew its one line, the text that stood between its members. With
 * this a later patch that takes the additions out gives back the same bytes.
 */
export type Layouts = Record<string, string[]>;

/** A member of a container, the text before it, and the text between it and its comma. */
interface Slot {
  lead: string;
  text: string;
  trail: string;
  node?: Node;
}

interface Patch {
  source: string;
  style: JsonStyle;
  layouts: Layouts;
}

const COMMENT_OR_COMMA = /\/\/.*|\/\*[\s\S]*?\*\/|,/g;

export function pointer(path: readonly (string | number)[]): string {
  return `/${path.join('/')}`;
}

const endOf = (node: Node): number => node.offset + node.length;
const trailingSpace = (text: string): string => text.slice(text.trimEnd().length);

/** The text before the first member, between each two, and after the last. */
function gapsOf(source: string, node: Node): string[] {
  const members = node.children ?? [];
  const starts = [node.offset + 1, ...members.map(endOf)];
  return starts.map((start, i) => source.slice(start, members[i]?.offset ?? endOf(node) - 1));
}

/** Whether comments stand between the container's members. */
export function holdsComments(source: string, node: Node): boolean {
  return gapsOf(source, node).some((gap) => gap.includes('/'));
}

function splitAtComma(gap: string): [before: string, after: string] | undefined {
  const comma = [...gap.matchAll(COMMENT_OR_COMMA)].find(([token]) => token === ',');
  return comma && [gap.slice(0, comma.index), gap.slice(comma.index + 1)];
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

/** Joins what stood before a removed member to the text after it, keeping any comment. */
function closeGap(removed: string, following: string): string {
  if (!removed.trim()) return following;
  const needsItsNewline = /\/\/.*$/.test(removed.trimEnd()) && !/^[ \t]*\r?\n/.test(following);
  return needsItsNewline ? removed + following.trimStart() : removed.trimEnd() + following;
}

function rewrite(
  patch: Patch,
  node: Node,
  value: Json,
  path: (string | number)[],
  indent: string,
  taken: number,
): string {
  const { source, style, layouts } = patch;
  const original = source.slice(node.offset, endOf(node));
  if (sameJson(getNodeValue(node), value)) return original;
  if (!(node.type === 'object' && isObject(value)) && !(node.type === 'array' && Array.isArray(value))) {
    return printValue(value, style, indent, taken);
  }
  const members = node.children ?? [];
  const gaps = gapsOf(source, node);
  const enclose = (inside: string): string => `${original[0]}${inside}${original.at(-1)}`;
  const hasComment = holdsComments(source, node);
  if (members.length === 0 && !hasComment) {
    layouts[pointer(path)] ??= gaps;
    return printValue(value, style, indent, taken);
  }

  const parts = gaps.map((gap): [string, string] => splitAtComma(gap) ?? ['', gap]);
  const leadOf = (i: number): string => parts[i]?.[1] ?? '';
  const trailOf = (i: number): string => parts[i + 1]?.[0] ?? '';
  const isBroken = gaps.some((gap) => gap.includes('\n'));
  const inner = /\n([ \t]*)$/.exec(members.length > 0 ? leadOf(0) : '')?.[1] ?? indent + style.unit;
  const inlineSpace = members.length > 1 ? trailingSpace(leadOf(1)) : style.unit && ' ';
  const separator = isBroken ? style.eol + inner : inlineSpace;

  const plan = align(members, value as Json[] | JsonObject);
  const slots: Slot[] = [];
  let unread = 0;
  let carried = '';
  const skipTo = (index: number): void => {
    for (; unread < index; unread++) carried = closeGap(carried, leadOf(unread)) + trailOf(unread);
  };
  let tail = leadOf(members.length);
  for (const [position, [key, index]] of plan.entries()) {
    const member = members[index];
    const child = (value as JsonObject)[key] as Json;
    const valueNode = member?.type === 'property' ? member.children?.[1] : member;
    const newLabel = typeof key === 'string' ? `${JSON.stringify(key)}:${style.unit && ' '}` : '';
    const label = member ? source.slice(member.offset, valueNode?.offset) : newLabel;
    const used = label.length + Number(position < plan.length - 1);
    if (valueNode) {
      skipTo(index);
      const text = label + rewrite(patch, valueNode, child, [...path, key], inner, used);
      slots.push({ lead: closeGap(carried, leadOf(index)), text, trail: trailOf(index), node: member });
      unread++;
      carried = '';
    } else {
      // A comment after the last member stays on that member's line.
      const comment = unread === members.length ? tail.trimEnd() : '';
      tail = tail.slice(comment.length);
      slots.push({ lead: comment + separator, text: label + printValue(child, style, inner, used), trail: '' });
    }
  }
  skipTo(members.length);
  tail = closeGap(carried, tail);

  // The space after the bracket belongs to whichever member is now first.
  const [first] = slots;
  if (first && members.length > 0 && first.node !== members[0] && !leadOf(0).trim() && !first.lead.trim()) {
    const displaced = slots.find((slot) => slot.node === members[0]);
    if (displaced) displaced.lead = separator;
    first.lead = leadOf(0);
  }

  const remembered = layouts[pointer(path)];
  if (!hasComment && remembered?.length === slots.length + 1 && slots.every(({ text }) => !text.includes('\n'))) {
    delete layouts[pointer(path)];
    return enclose(remembered.map((gap, i) => gap + (slots[i]?.text ?? '')).join(''));
  }
  if (slots.length === 0) return enclose(tail.trim() && tail);
  const lastComma = splitAtComma(gaps.at(-1) ?? '') ? ',' : '';
  const joined = enclose(slots.map(({ lead, text, trail }) => lead + text + trail).join(',') + lastComma + tail);
  const grew = joined.length > original.length;
  if (!grew || !style.unit || hasComment || original.includes('\n') || fitsLine(joined, indent, taken)) return joined;
  layouts[pointer(path)] ??= gaps;
  return enclose(slots.map(({ text }) => style.eol + inner + text).join(',') + style.eol + indent);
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
  const text = source.slice(0, root.offset) + rewrite(patch, root, value, [], '', 0) + source.slice(endOf(root));
  return { text, layouts: patch.layouts };
}
