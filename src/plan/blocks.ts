import {
  type Block,
  blockBody,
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
  insert(text: string): string | undefined;
}

export function blockNamed(text: string, name: string): Block | undefined {
  return findBlocks(text).find((block) => block.name === name);
}

/** The lines in a block that we did not put there. */
function addedLines(path: string, base: string, body: string): string[] {
  if (sameContent(path, base, body)) return [];
  const ours = new Set(base.split('\n'));
  return body.split('\n').filter((line) => line.trim() && !ours.has(line));
}

/** Plans a file's blocks. `needed` gives lines of ours that the text after a removed block cannot do without. */
export function planBlocks(
  file: FileCase<'block' | 'toml'>,
  wanted: WantedBlock[],
  needed: (base: string, following: string) => string[] = () => [],
): Outcome {
  const { path, record, bytes, choice } = file;
  const before = bytes ? editableText(path, bytes) : '';
  const known = record?.blocks ?? {};
  const blocks: Record<string, string> = {};
  const remarks: Remark[] = [];
  let text = before;
  let backup = false;
  let unterminated = record?.unterminated;

  for (const [name, base] of Object.entries(known).reverse()) {
    const block = wanted.some((other) => other.name === name) ? undefined : blockNamed(text, name);
    if (!block) continue;
    const [above, below] = [text.slice(0, block.start), text.slice(block.end)];
    const added = addedLines(path, base, blockBody(text, block));
    const left = [...needed(base, [...added, below].join('\n')), ...added];
    if (added.length > 0) remarks.push({ kind: 'kept', message: 'the lines that you wrote inside our block' });
    const eol = eolOf(text.slice(block.start, block.end));
    text = left.length > 0 ? above + withEolOf(text, `${left.join('\n')}\n`) + below : removeBlock(text, block);
    if (unterminated && !below && left.length === 0 && findBlocks(text).at(-1)?.end !== text.length) {
      if (text.endsWith(eol)) text = text.slice(0, -eol.length);
      unterminated = undefined;
    }
  }

  for (const { name, body, insert } of wanted) {
    const block = blockNamed(text, name);
    if (block) {
      const mine = blockBody(text, block);
      const result = upgradeText(file, known[name], mine, body);
      const linesAbove = lineAt(text, block.bodyStart) - Number(block.comment !== 'html');
      const clashes = result.clashes.map((clash) => ({ ...clash, line: clash.line + linesAbove }));
      if (clashes.length > 0) remarks.push(conflict(clashes));
      if (result.text !== mine) text = replaceBody(text, block, result.text);
      if (result.base !== undefined) blocks[name] = result.base;
      backup ||= Boolean(result.backup);
    } else if (name in known && !choice.restore) {
      blocks[name] = body;
      remarks.push({ kind: 'deleted', message: bytes ? `you deleted our block ${name}`.trim() : 'you deleted it' });
    } else {
      const inserted = insert(text);
      if (inserted === undefined) {
        remarks.push({
          kind: 'kept',
          message: `your own ${name} leaves no place for: ${body.trim().replaceAll('\n', '; ')}`,
        });
        continue;
      }
      if (text !== bomOf(text) && !text.endsWith('\n') && inserted.endsWith('\n')) unterminated = true;
      text = inserted;
      blocks[name] = body;
    }
  }

  const created = record?.created ?? (!bytes && text ? true : undefined);
  const after = text === before ? undefined : created && !text ? null : text;
  const hasBlocks = file.wanted && Object.keys(blocks).length > 0;
  const kind = file.wanted?.kind ?? 'block';
  return { after, remarks, backup, record: hasBlocks ? { kind, blocks, created, unterminated } : undefined };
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
  const { name = '', text: body, comment, withinBytes = Number.POSITIVE_INFINITY, below } = file.wanted;
  const insert = (text: string): string => {
    const placed = insertBlock(text, below === undefined ? text.length : offsetBelow(text, below), name, comment, body);
    return Buffer.byteLength(placed) <= withinBytes ? placed : insertBlock(text, topOffset(text), name, comment, body);
  };
  const outcome = planBlocks(file, [{ name, body, insert }]);
  const text = outcome.after ?? file.bytes?.toString() ?? '';
  return { ...outcome, remarks: [...(outcome.remarks ?? []), ...overflow(text, withinBytes)] };
}
