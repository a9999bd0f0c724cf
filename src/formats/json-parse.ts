import { type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { lineAt, TextFault } from './lines.ts';

const MAX_DEPTH = 100;

function cause(text: string, { error, offset }: ParseError): [offset: number, words: string] {
  const code = printParseErrorCode(error);
  const before = text.slice(0, offset).trimEnd();
  if (code === 'InvalidCommentToken') return [offset, 'a comment'];
  if (!text.slice(offset).trim()) return [before.length, 'it is cut off'];
  if (before.endsWith(',') && /[\]}]/.test(text.charAt(offset))) return [before.length, 'a trailing comma'];
  return [offset, code.replace(/\B[A-Z]/g, ' $&').toLowerCase()];
}

function checkKeys(text: string, node: Node): void {
  const keys = new Set<string>();
  for (const child of node.children ?? []) {
    if (child.type === 'property') {
      const key: string = child.children?.[0]?.value;
      if (keys.has(key)) throw new TextFault(lineAt(text, child.offset), `"${key}" is set twice. Merge the two.`);
      keys.add(key);
    }
    checkKeys(text, child);
  }
}

// The parser recurses, so depth is counted before it runs.
function checkDepth(text: string): void {
  let depth = 0;
  for (const { 0: token, index } of text.matchAll(/"(?:[^"\\\n]+|\\.)*"?|[[\]{}]/g)) {
    if (token === ']' || token === '}') depth--;
    if ((token === '[' || token === '{') && ++depth > MAX_DEPTH) {
      throw new TextFault(lineAt(text, index), `it is nested more than ${MAX_DEPTH} levels deep. Flatten it.`);
    }
  }
}

/** The syntax tree of a JSON object, with offsets into `text`. `comments` also allows trailing commas. */
export function parseJson(text: string, { comments = false }: { comments?: boolean } = {}): Node {
  checkDepth(text);
  const errors: ParseError[] = [];
  const options = { disallowComments: !comments, allowTrailingComma: comments };
  const root = parseTree(text.replace(/^\uFEFF/, ' '), errors, options);
  if (errors[0]) {
    const [offset, words] = cause(text, errors[0]);
    throw new TextFault(
      lineAt(text, offset),
      `not valid JSON (${words}). Correct it; until then nothing in it takes effect.`,
    );
  }
  if (root?.type !== 'object') throw new TextFault(1, 'the top level is not an object. Make it one.');
  checkKeys(text, root);
  return root;
}
