import { statSync } from 'node:fs';
import { join } from 'node:path';
import { readText } from '../../base/text-file.ts';
import { TASK_FILE } from './layout.ts';
import { sections } from './markdown.ts';

const MAX_CHARACTERS = 3000;
const TEMPLATE_HEADING = /^(?:#+\s+(?:Current task|Goal|State|Decisions|Next))?$/i;

/** The current task for the briefing. Undefined where the note is absent or says nothing yet. */
export function taskBriefing(root: string): string | undefined {
  const task = sections(readText(join(root, TASK_FILE)) ?? '')
    .filter(({ heading, body }) => body || !TEMPLATE_HEADING.test(heading))
    .map(({ heading, body }) => `${heading}\n${body}`.trim())
    .join('\n\n');
  if (!task) return undefined;
  const cut = task.length > MAX_CHARACTERS ? '\n[Cut here. Read the file for the rest.]' : '';
  const shown = task.slice(0, MAX_CHARACTERS).replace(/\p{Surrogate}$/u, '');
  return `The current task, from ${TASK_FILE}:\n${shown}${cut}`;
}

/** When the note was last written; 0 where it is absent. */
export function taskTime(root: string): number {
  return statSync(join(root, TASK_FILE), { throwIfNoEntry: false })?.mtimeMs ?? 0;
}
