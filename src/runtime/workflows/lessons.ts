import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import { LESSONS_DIR } from '../../base/layout.ts';
import { plainText } from '../../base/text-file.ts';
import type { HookEvent, Reply } from '../hooks/event.ts';
import type { Project } from '../project.ts';
import { readSessionState, writeSessionState } from '../session-state.ts';
import { splitFrontmatter } from './frontmatter.ts';
import { SIGNATURE } from './prompt-source.ts';

interface Lesson {
  path: string;
  triggers: string[];
  body: string;
}

const FEATURE = 'lessons.json';
const TRIGGERS = /^triggers *:(.*(?:\n(?:[ \t[\]-].*)?)*)/im;
const QUOTED = /"((?:[^"\\\n]|\\.)*)"|'((?:[^'\n]|'')*)'|#.*/.source;
const BLOCK_ITEM = new RegExp(`${QUOTED}|-\\s|(\\S(?:[^\\n#]|(?<!\\s)#)*)`, 'g');
const FLOW_ITEM = new RegExp(`${QUOTED}|([^\\s,[\\]](?:[^,\\]\\n#]|(?<!\\s)#)*)`, 'g');

/** The items of `triggers`, as a YAML list in either style or as words between commas. */
function triggersOf(header: string): string[] {
  const list = TRIGGERS.exec(header)?.[1] ?? '';
  const triggers: string[] = [];
  for (const [, double, single, bare] of list.matchAll(/^\s*-\s/m.test(list) ? BLOCK_ITEM : FLOW_ITEM)) {
    const trigger = double?.replace(/\\(["\\])/g, '$1') ?? single?.replaceAll("''", "'") ?? bare;
    if (trigger?.trim()) triggers.push(trigger.trim());
  }
  return triggers;
}

/** Links are passed over: one that came in with a clone could lead to any file on the machine. */
export function readLessons(root: string): Lesson[] {
  const dir = join(root, LESSONS_DIR);
  if (!existsSync(dir)) return [];
  const files = readdirSync(dir, { withFileTypes: true }).filter((file) => file.isFile() && /\.md$/i.test(file.name));
  return files.map(({ name }) => {
    // Runs for every lesson on every prompt, so it spares the stat of readText and the normalising of join.
    const { header, body } = splitFrontmatter(plainText(readFileSync(dir + sep + name, 'utf8')));
    return { path: `${LESSONS_DIR}/${name}`, triggers: triggersOf(header), body };
  });
}

const fold = (text: string): string => text.normalize('NFKC').toLowerCase().replace(/\s+/g, ' ');
const isWordEdge = (pair: string): boolean => !/^[a-z\d]{2}/.test(pair);

/** As whole words or their plural, in scripts that put spaces between words: `api` is not in `rapid`. */
function mentions(prompt: string, trigger: string): boolean {
  for (let at = prompt.indexOf(trigger); at >= 0; at = prompt.indexOf(trigger, at + 1)) {
    const next = prompt.slice(at + trigger.length, at + trigger.length + 3).replace(/^e?s/, '');
    if (isWordEdge(prompt.charAt(at - 1) + trigger.charAt(0)) && isWordEdge(trigger.slice(-1) + next)) return true;
  }
  return false;
}

/** The lessons that the prompt calls for and this conversation has not had, those with most matches first. */
export function recallLessons({ prompt, session }: HookEvent<'prompt'>, { root, config }: Project): Reply | undefined {
  const text = fold(prompt);
  const matches = readLessons(root)
    .map((lesson) => ({ lesson, score: lesson.triggers.filter((trigger) => mentions(text, fold(trigger))).length }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score);
  if (matches.length === 0) return undefined;

  const shown = readSessionState<{ shown: string[] }>(root, session, FEATURE)?.shown ?? [];
  const budget = config.workflows.lessonCharacters;
  const heading = `${SIGNATURE} lessons saved in this project match the prompt. Use them where they apply.`;
  let context = heading;
  for (const { path, body } of matches.map(({ lesson }) => lesson).filter(({ path }) => !shown.includes(path))) {
    const whole = `\n\nFrom ${path}:\n${body}`;
    const part = heading.length + whole.length > budget ? `\n\nRead ${path}, which is too long to show here.` : whole;
    // One that does not fit now is left for the next prompt that matches it.
    if (context.length + part.length > budget) continue;
    context += part;
    shown.push(path);
  }
  if (context === heading) return undefined;
  writeSessionState(root, session, FEATURE, { shown });
  return { context };
}
