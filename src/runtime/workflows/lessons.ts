import type { HookEvent, Reply } from '../hooks/event.ts';
import type { Project } from '../project.ts';
import { readSessionState, writeSessionState } from '../session-state.ts';
import { fold, lessonIndex, readLesson } from './lesson-files.ts';
import { SIGNATURE } from './prompt-source.ts';

const FEATURE = 'lessons.json';
/** For one prompt. */
const MAX_LESSONS = 10;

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
  const isMentioned = (trigger: string): boolean => mentions(text, trigger);
  const matches = lessonIndex(root)
    .filter((lesson) => lesson.triggers.some(isMentioned))
    .map(({ path, triggers }) => ({ path, score: triggers.filter(isMentioned).length }))
    .sort((a, b) => b.score - a.score);
  if (matches.length === 0) return undefined;

  const shown = readSessionState<{ shown: string[] }>(root, session, FEATURE)?.shown ?? [];
  const budget = config.workflows.lessonCharacters;
  const heading = `${SIGNATURE} lessons saved in this project match the prompt. Use them where they apply.`;
  let context = heading;
  for (const { path } of matches.filter(({ path }) => !shown.includes(path)).slice(0, MAX_LESSONS)) {
    const whole = `\n\nFrom ${path}:\n${readLesson(root, path).body}`;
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
