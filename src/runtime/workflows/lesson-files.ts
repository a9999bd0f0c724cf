import { existsSync, readdirSync, statSync } from 'node:fs';
import { join, sep } from 'node:path';
import { LESSONS_DIR } from '../../base/layout.ts';
import { readText } from '../../base/text-file.ts';
import { splitFrontmatter } from '../../clients/frontmatter.ts';
import { readSessionState, writeSessionState } from '../session-state.ts';

interface Entry {
  path: string;
  /** As {@link fold} leaves them. */
  triggers: string[];
}

/** The index is kept with the conversations' state, under a name that no conversation has. */
const INDEX = ['all', 'lesson-index.json'] as const;

const TRIGGERS = /^triggers *:(.*(?:\n(?:[ \t[\]-].*)?)*)/im;
const QUOTED = /"((?:[^"\\\n]|\\.)*)"|'((?:[^'\n]|'')*)'|#.*/.source;
const BLOCK_ITEM = new RegExp(`${QUOTED}|-\\s|(\\S(?:[^\\n#]|(?<!\\s)#)*)`, 'g');
const FLOW_ITEM = new RegExp(`${QUOTED}|([^\\s,[\\]](?:[^,\\]\\n#]|(?<!\\s)#)*)`, 'g');

/** The items of `triggers`, as a YAML list in either style or as words between commas. */
function triggersOf(header: string): string[] {
  const list = TRIGGERS.exec(header)?.[1] ?? '';
  const triggers: string[] = [];
  for (const [, double, single, bare] of list.matchAll(/^\s*-\s/m.test(list) ? BLOCK_ITEM : FLOW_ITEM)) {
    const trigger = (double?.replace(/\\(["\\])/g, '$1') ?? single?.replaceAll("''", "'") ?? bare)?.trim();
    if (trigger) triggers.push(trigger);
  }
  return triggers;
}

export function fold(text: string): string {
  return text.normalize('NFKC').toLowerCase().replace(/\s+/g, ' ');
}

export function readLesson(root: string, path: string): { triggers: string[]; body: string } {
  const { header, body } = splitFrontmatter(readText(join(root, path))?.trimStart() ?? '');
  return { triggers: triggersOf(header), body: body.trim() };
}

/** Links are passed over: one that came in with a clone could lead to any file on the machine. */
function lessonNames(dir: string): string[] {
  const files = existsSync(dir) ? readdirSync(dir, { withFileTypes: true }) : [];
  return files.filter((file) => file.isFile() && /\.md$/i.test(file.name)).map((file) => file.name);
}

export function lessonPaths(root: string): string[] {
  return lessonNames(join(root, LESSONS_DIR)).map((name) => `${LESSONS_DIR}/${name}`);
}

/** Every prompt needs every trigger, so the files are parsed again only when one of them has changed. */
export function lessonIndex(root: string): Entry[] {
  const dir = join(root, LESSONS_DIR);
  const names = lessonNames(dir);
  if (names.length === 0) return [];
  const stamp = names.map((name) => `${name}:${statSync(dir + sep + name).ctimeMs}`).join();
  const stored = readSessionState<{ stamp: string; entries: Entry[] }>(root, ...INDEX);
  if (stored?.stamp === stamp) return stored.entries;
  const entries = lessonPaths(root).map((path) => ({ path, triggers: readLesson(root, path).triggers.map(fold) }));
  writeSessionState(root, ...INDEX, { stamp, entries });
  return entries;
}
