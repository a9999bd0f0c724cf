import {
  type Block,
  blockBody,
  endsInFence,
  findBlocks,
  insertBlock,
  removeBlock,
  replaceBody,
  topOffset,
} from '../formats/block.ts';
import { bomOf, eolOf, lineAt, offsetBelow, withEolOf } from '../formats/lines.ts';
import { sameContent } from '../formats/same-content.ts';
import { conflict, editableText, type FileCase, type Outcome, type Remark, upgradeText } from './outcome.ts';

export interface WantedBlock {
  name: string;
  body: string;
  /** The file's text with this block added, or undefined where it has no place. */
  insert(text: string, body: string): string | undefined;
  /** Whether the block has to be taken out and added anew. */
  isMisplaced?(text: string, block: Block): boolean;
}

export function blockNamed(text: string, name: string): Block | undefined {
  return findBlocks(text).find((block) => block.name === name);
}

/** The lines in a block that we did not put there. */
export function addedLines(base: string, body: string): string[] {
  const ours = new Set(base.split('\n'));
  return body.split('\n').filter((line) => line.trim() && !ours.has(line));
}

/** A file in the course of being planned. */
interface Draft {
  text: string;
  /** The user's text had no final newline until a block was added after it. */
  unterminated: true | undefined;
  remarks: Remark[];
  backup: boolean;
}

/** The lines of a removed block that stay, given the text that follows it. */
type Remains = (base: string, body: string, following: string) => string[];

function takeOut(draft: Draft, block: Block): void {
  const wasLast = block.end === draft.text.length;
  const eol = eolOf(draft.text.slice(block.start, block.end));
  draft.text = removeBlock(draft.text, block);
  if (!draft.unterminated || !wasLast || findBlocks(draft.text).at(-1)?.end === draft.text.length) return;
  if (draft.text.endsWith(eol)) draft.text = draft.text.slice(0, -eol.length);
  draft.unterminated = undefined;
}

function retire(draft: Draft, path: string, block: Block, base: string, remains: Remains): void {
  const { text } = draft;
  const body = blockBody(text, block);
  const left = remains(base, sameContent(path, base, body) ? base : body, text.slice(block.end));
  if (addedLines(base, left.join('\n')).length > 0) {
    draft.remarks.push({ kind: 'kept', message: 'the lines that you wrote inside our block' });
  }
  if (left.length === 0) takeOut(draft, block);
  else draft.text = text.slice(0, block.start) + withEolOf(text, `${left.join('\n')}\n`) + text.slice(block.end);
}

/** Returns what the lock is to hold for the block, as does {@link upgrade}. */
function add(draft: Draft, { name, body, insert }: WantedBlock): string | undefined {
  const { text } = draft;
  const inserted = insert(text, body);
  if (inserted === undefined) {
    const lines = body.trim().replaceAll('\n', '; ');
    draft.remarks.push({ kind: 'kept', message: `your own ${name} leaves no place for: ${lines}` });
    return undefined;
  }
  if (text !== bomOf(text) && !text.endsWith('\n') && inserted.endsWith('\n')) draft.unterminated = true;
  draft.text = inserted;
  return body;
}

function upgrade(
  draft: Draft,
  file: FileCase<'block' | 'toml'>,
  block: Block,
  wanted: WantedBlock,
): string | undefined {
  const mine = blockBody(draft.text, block);
  const { text, base, clashes, backup } = upgradeText(file, file.record?.blocks[block.name], mine, wanted.body);
  draft.backup ||= Boolean(backup);
  if (clashes.length > 0) {
    const linesAbove = lineAt(draft.text, block.bodyStart) - Number(block.comment !== 'html');
    draft.remarks.push(conflict(clashes.map((clash) => ({ ...clash, line: clash.line + linesAbove }))));
    return base;
  }
  if (text !== mine) draft.text = replaceBody(draft.text, block, text);
  const current = blockNamed(draft.text, block.name) as Block;
  if (wanted.isMisplaced?.(draft.text, current)) {
    takeOut(draft, current);
    add(draft, { ...wanted, body: text });
  }
  return base;
}

export function planBlocks(
  file: FileCase<'block' | 'toml'>,
  wanted: WantedBlock[],
  remains: Remains = addedLines,
): Outcome {
  const { path, record, bytes, choice } = file;
  const before = bytes ? editableText(path, bytes) : '';
  const known = record?.blocks ?? {};
  const draft: Draft = { text: before, unterminated: record?.unterminated, remarks: [], backup: false };

  for (const [name, base] of Object.entries(known).reverse()) {
    const block = blockNamed(draft.text, name);
    if (block && !wanted.some((other) => other.name === name)) retire(draft, path, block, base, remains);
  }
  const bases = wanted.map((next): [string, string | undefined] => {
    const block = blockNamed(draft.text, next.name);
    if (block) return [next.name, upgrade(draft, file, block, next)];
    if (!(next.name in known) || choice.restore) return [next.name, add(draft, next)];
    if (!draft.remarks.some(({ kind }) => kind === 'deleted')) {
      draft.remarks.push({ kind: 'deleted', message: `you deleted ${bytes ? 'our block' : 'it'}` });
    }
    return [next.name, next.body];
  });

  const { text, unterminated, remarks, backup } = draft;
  const created = record?.created ?? (!bytes && text ? true : undefined);
  const after = text === before ? undefined : created && !text ? null : text;
  const blocks = bases.filter((pair): pair is [string, string] => pair[1] !== undefined);
  if (!file.wanted || blocks.length === 0) return { after, remarks, backup };
  return {
    after,
    remarks,
    backup,
    record: { kind: file.wanted.kind, blocks: Object.fromEntries(blocks), created, unterminated },
  };
}

function overflow(text: string, limit: number): Remark[] {
  const bytes = Buffer.from(text);
  if (bytes.length <= limit) return [];
  const line = bytes.toString('utf8', 0, limit).split('\n').length;
  const message =
    `Codex reads only its first ${limit / 1024} KiB, so it misses the last ${bytes.length - limit} bytes, ` +
    `from line ${line} on. Shorten the file`;
  return [{ kind: 'note', message }];
}

export function planBlock(file: FileCase<'block'>): Outcome {
  if (!file.wanted) return planBlocks(file, []);
  const { name = '', comment, withinBytes = Number.POSITIVE_INFINITY, below } = file.wanted;
  const insert = (text: string, body: string): string => {
    const placed = insertBlock(text, below === undefined ? text.length : offsetBelow(text, below), name, comment, body);
    const wouldBeRead = Buffer.byteLength(placed) <= withinBytes && !(comment === 'html' && endsInFence(text));
    return wouldBeRead ? placed : insertBlock(text, topOffset(text), name, comment, body);
  };
  const isMisplaced = (text: string, { start, end }: Block): boolean =>
    Buffer.byteLength(text.slice(0, end)) > withinBytes && text.slice(topOffset(text), start).trim() !== '';
  const outcome = planBlocks(file, [{ name, body: file.wanted.text, insert, isMisplaced }]);
  const text = outcome.after ?? file.bytes?.toString() ?? '';
  return { ...outcome, remarks: [...(outcome.remarks ?? []), ...overflow(text, withinBytes)] };
}
