import { plainText } from '../base/text-file.ts';
import { bomOf, eolOf, lineAt, TextFault, withEolOf } from './lines.ts';

export type CommentStyle = 'html' | 'hash' | 'slash';

/** A marked block. `start` and `end` enclose its marker lines; `bodyStart` and `bodyEnd` what lies between them. */
export interface Block {
  /** Tells apart the blocks of a file that has several; empty otherwise. */
  name: string;
  comment: CommentStyle;
  start: number;
  bodyStart: number;
  bodyEnd: number;
  end: number;
}

const MARKER =
  /(?<=^\uFEFF?)[ \t]*(?:<!-- *agent-harness:(start|end) *-->|(#|\/\/) *agent-harness:(start|end)(?: (.*))?)[ \t]*$\r?\n?/gm;
const FENCE = /^ {0,3}(`{3,}|~{3,})(.*)$/gm;

/** The spans of Markdown fences, in which a marker is only an example, and whether the last is left open. */
function fences(text: string): { spans: [number, number][]; isOpen: boolean } {
  const spans: [number, number][] = [];
  let open: { index: number; run: string } | undefined;
  for (const { 1: run = '', 2: rest = '', index } of text.matchAll(FENCE)) {
    if (!open) open = rest.includes('`') ? undefined : { index, run };
    else if (run.startsWith(open.run) && !rest.trim()) {
      spans.push([open.index, index]);
      open = undefined;
    }
  }
  return { spans, isOpen: open !== undefined };
}

export function endsInFence(text: string): boolean {
  return fences(text).isOpen;
}

function scan(text: string): { blocks: Block[]; stray?: number } {
  const blocks: Block[] = [];
  if (!text.includes('agent-harness:')) return { blocks };
  const examples = fences(text).spans;
  let open: Omit<Block, 'bodyEnd' | 'end'> | undefined;
  for (const { 0: line, 1: html, 2: sign, 3: edge, 4: label = '', index } of text.matchAll(MARKER)) {
    // Inside a block a fence hides nothing: one that was left open there must not swallow the end marker.
    if (!open && examples.some(([from, to]) => from < index && index < to)) continue;
    const name = label.trim();
    if ((html ?? edge) === 'start') {
      if (open || blocks.some((block) => block.name === name)) return { blocks, stray: open?.start ?? index };
      const comment = html ? 'html' : sign === '#' ? 'hash' : 'slash';
      open = { name, comment, start: index, bodyStart: index + line.length };
    } else {
      if (!open) return { blocks, stray: index };
      blocks.push({ ...open, bodyEnd: index, end: index + line.length });
      open = undefined;
    }
  }
  return { blocks, stray: open?.start };
}

/** The text's blocks. Markers that do not pair up are a fault, since nothing then tells our lines from the user's. */
export function findBlocks(text: string): Block[] {
  const { blocks, stray } = scan(text);
  if (stray === undefined) return blocks;
  throw new TextFault(
    lineAt(text, stray),
    'the markers are damaged. Leave one agent-harness:start line and one agent-harness:end line around the block.',
  );
}

/** What lies between the markers, with LF line endings and without the blank lines that pad it. */
export function blockBody(text: string, { bodyStart, bodyEnd }: Block): string {
  return plainText(text.slice(bodyStart, bodyEnd)).replace(/^\n/, '').replace(/\n\n$/, '\n');
}

// Prettier sets an HTML comment off from Markdown with a blank line.
function padded(body: string, comment: CommentStyle): string {
  return comment === 'html' ? `\n${body}\n` : body;
}

export function replaceBody(text: string, block: Block, body: string): string {
  return text.slice(0, block.bodyStart) + withEolOf(text, padded(body, block.comment)) + text.slice(block.bodyEnd);
}

function marked(name: string, comment: CommentStyle, body: string): string {
  const indent = /^[ \t]*/.exec(body)?.[0];
  const marker = (edge: string): string => {
    const words = `agent-harness:${edge}${name && ` ${name}`}`;
    return { html: `<!-- ${words} -->\n`, hash: `# ${words}\n`, slash: `${indent}// ${words}\n` }[comment];
  };
  return marker('start') + padded(body, comment) + marker('end');
}

/** Adds a block at the start of a line or the end of the text. Except in code, one blank line sets it off. */
export function insertBlock(text: string, offset: number, name: string, comment: CommentStyle, body: string): string {
  const [before, after] = [text.slice(0, offset), text.slice(offset)];
  const block = marked(name, comment, body);
  const gap = comment === 'slash' ? '' : '\n';
  const spaced = before === bomOf(text) ? block + (after && gap) : (before.endsWith('\n') ? '' : '\n') + gap + block;
  return before + withEolOf(text, spaced) + after;
}

/** Takes out a block and the blank line that {@link insertBlock} added. */
export function removeBlock(text: string, { start, end, comment }: Block): string {
  const [before, after] = [text.slice(0, start), text.slice(end)];
  if (comment === 'slash') return before + after;
  if (before === bomOf(text)) return before + after.replace(/^\r?\n/, '');
  const eol = eolOf(text.slice(start, end));
  return (before.endsWith(`\n${eol}`) ? before.slice(0, -eol.length) : before) + after;
}

/** The user's own text in a file that may hold our blocks. */
export function withoutBlock(text: string): string {
  return scan(text).blocks.reduceRight(removeBlock, text);
}

/** The first place for a block: after a BOM and frontmatter, which only count at the very top. */
export function topOffset(text: string): number {
  return /^\uFEFF?(?:---\r?\n(?:.*\r?\n)*?---\r?\n)?/.exec(text)?.[0].length ?? 0;
}
