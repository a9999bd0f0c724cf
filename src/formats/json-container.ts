// The text between the members of one JSON array or object: commas, spacing and comments.
import type { Node } from 'jsonc-parser';

/** A member's new text, and the index of the old member that it continues; -1 for a new one. */
export interface Member {
  index: number;
  text: string;
}

const COMMENT_OR_COMMA = /\/\/.*|\/\*[\s\S]*?\*\/|,/g;

export function endOf(node: Node): number {
  return node.offset + node.length;
}

/** The text before the first member, between each two, and after the last. */
export function gapsOf(source: string, node: Node): string[] {
  const members = node.children ?? [];
  const starts = [node.offset + 1, ...members.map(endOf)];
  return starts.map((start, i) => source.slice(start, members[i]?.offset ?? endOf(node) - 1));
}

export function holdsComments(gaps: string[]): boolean {
  return gaps.some((gap) => gap.includes('/'));
}

function splitAtComma(gap: string): { before: string; comma: string; after: string } {
  const comma = [...gap.matchAll(COMMENT_OR_COMMA)].find(([token]) => token === ',');
  if (!comma) return { before: '', comma: '', after: gap };
  return { before: gap.slice(0, comma.index), comma: ',', after: gap.slice(comma.index + 1) };
}

/** Joins what stood around a removed member to the text after it, keeping any comment. */
function closeGap(removed: string, following: string): string {
  if (!removed.trim()) return following;
  const needsItsNewline = /\/\/.*$/.test(removed.trimEnd()) && !/^[ \t]*\r?\n/.test(following);
  return needsItsNewline ? removed + following.trimStart() : removed.trimEnd() + following;
}

/** What goes between the brackets. Old members keep the text around them, and `separator` precedes each new one. */
export function joinMembers(gaps: string[], members: Member[], separator: string): string {
  const parts = gaps.map(splitAtComma);
  const count = gaps.length - 1;
  const leadOf = (index: number): string => parts[index]?.after ?? '';
  const trailOf = (index: number): string => parts[index + 1]?.before ?? '';
  let unread = 0;
  let tail = leadOf(count);

  /** The text before old member `index`, after the comments of the removed ones above it. */
  const readTo = (index: number, lead: string): string => {
    let carried = '';
    for (; unread < index; unread++) carried = closeGap(carried, leadOf(unread)) + trailOf(unread);
    unread++;
    return closeGap(carried, lead);
  };
  const leads = members.map(({ index }) => {
    if (index >= 0) return readTo(index, leadOf(index));
    // A comment after the last member stays on that member's line.
    const comment = unread === count ? tail.trimEnd() : '';
    tail = tail.slice(comment.length);
    return comment + separator;
  });
  tail = readTo(count, tail);
  if (members.length === 0) return tail.trim() && tail;

  // The space after the bracket belongs to whichever member is now first.
  if (count > 0 && members[0]?.index !== 0 && !leadOf(0).trim() && !leads[0]?.trim()) {
    const displaced = members.findIndex(({ index }) => index === 0);
    if (displaced >= 0) leads[displaced] = separator;
    leads[0] = leadOf(0);
  }
  const texts = members.map(({ index, text }, i) => leads[i] + text + (index < 0 ? '' : trailOf(index)));
  return texts.join(',') + parts[count]?.comma + tail;
}
