import { delimiter, resolve } from 'node:path';
import { git, nulSeparated } from '../../base/git.ts';
import { CONFIG_FILE } from '../../base/layout.ts';
import { Refusal } from '../../base/refusal.ts';
import type { Config } from '../../config/schema.ts';
import type { ChangedFile } from '../contract/scope.ts';
import { type SpareIndex, withSpareIndex } from './spare-index.ts';

/** The user's diff settings could hide content or change the format. */
const PLAIN = [
  '--no-color',
  '--no-ext-diff',
  '--no-textconv',
  '--src-prefix=a/',
  '--dst-prefix=b/',
  '--submodule=short',
];

const DIFF = ['diff', '--cached', '--relative', '--find-renames'];

/** The new names of those of these files that were renamed. */
function newNames(index: SpareIndex, base: string, deleted: string[]): string[] {
  const items = nulSeparated(index.git([...DIFF, '-l0', '--name-status', '-z', '--diff-filter=R', base, '--']));
  return items.filter((_, at) => at % 3 === 2 && deleted.includes(items[at - 1] as string));
}

/**
 * The diff of these files from `base` to the working tree, untracked ones included. Secret files are withheld, also
 * where they have been renamed. Writes nothing under .git.
 */
export function diffOf(
  root: string,
  base: string,
  files: ChangedFile[],
  isSecret: (path: string) => boolean,
): { diff: string; withheld: Set<string> } {
  const secrets = files.filter(({ path }) => isSecret(path));
  const deleted = secrets.flatMap(({ path, status }) => (status === 'deleted' ? path : []));
  const withheld = new Set(secrets.map(({ path }) => path));
  const objects = resolve(root, git(root, ['rev-parse', '--git-path', 'objects']));
  return withSpareIndex(root, (index) => {
    index.env.GIT_OBJECT_DIRECTORY = index.scratch;
    index.env.GIT_ALTERNATE_OBJECT_DIRECTORIES = objects.includes(delimiter) ? JSON.stringify(objects) : objects;
    function stage(more: string[]): void {
      index.git(['read-tree', base]);
      index.update([...files.flatMap(({ path }) => (withheld.has(path) ? [] : path)), ...more]);
    }
    if (deleted.length > 0) {
      stage(deleted);
      for (const path of newNames(index, base, deleted)) withheld.add(path);
    }
    stage([]);
    return { diff: index.git([...DIFF, '--unified=5', ...PLAIN, base, '--']), withheld };
  });
}

const bytes = (text: string): number => Buffer.byteLength(text);
const headerOf = (file: string): string => file.slice(0, file.indexOf('\n'));

/** Joins the pieces, in order, into as few texts of at most `limit` bytes as they fit in. */
function packed(pieces: string[], limit: number): string[] {
  const groups: { pieces: string[]; size: number }[] = [];
  for (const piece of pieces) {
    const size = bytes(piece);
    const last = groups.at(-1);
    if (last && last.size + size <= limit) {
      last.pieces.push(piece);
      last.size += size;
    } else groups.push({ pieces: [piece], size });
  }
  return groups.map((group) => group.pieces.join(''));
}

function splitFile(file: string, limit: number): string[] {
  if (bytes(file) <= limit) return [file];
  const header = `${headerOf(file)} (continued)\n`;
  return packed(file.split(/(?<=\n)/), limit - bytes(header)).map((text, index) => (index > 0 ? header + text : text));
}

/** Splits between files where it can and between lines where it must. Every line is in exactly one part. */
export function splitDiff(diff: string, { maxDiffBytes, maxParts }: Config['review']): string[] {
  const files = diff.split(/(?<=\n)(?=diff --git )/);
  const fits = bytes(diff) <= maxDiffBytes * maxParts;
  const parts = fits
    ? packed(
        files.flatMap((file) => splitFile(file, maxDiffBytes)),
        maxDiffBytes,
      )
    : [];
  if (fits && parts.length <= maxParts && parts.every((part) => bytes(part) <= maxDiffBytes)) return parts;
  const largest = files.sort((a, b) => b.length - a.length).slice(0, 3);
  const names = largest.map((file) => `${headerOf(file).replace(/^.* "?b\//, '')} (${bytes(file)} bytes)`);
  throw new Refusal(
    `The diff is too large to review: its ${bytes(diff)} bytes do not split into ${maxParts} parts of ${maxDiffBytes}. ` +
      `Largest: ${names.join(', ')}. Ship it in smaller changes, mark generated files "-diff" in .gitattributes, ` +
      `or raise review.maxDiffBytes or review.maxParts in ${CONFIG_FILE}.`,
  );
}
