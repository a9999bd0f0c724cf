import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { writeAtomically } from '../../base/atomic-file.ts';
import { LESSONS_DIR } from '../../base/layout.ts';
import { EXIT_DONE, Refusal } from '../../base/refusal.ts';
import { withFrontmatter } from '../../clients/frontmatter.ts';
import { parseFlags, readInput, report } from '../command.ts';
import { maskSecrets } from '../guard/mask.ts';
import type { Project } from '../project.ts';
import { lessonPaths, readLesson } from './lesson-files.ts';

const MAX_LESSON_CHARACTERS = 2000;

function list({ root }: Project, json: boolean | undefined): number {
  const lessons = lessonPaths(root).map((path) => ({ path, triggers: readLesson(root, path).triggers }));
  const lines = lessons.map(({ path, triggers }) => `${path}: ${triggers.join(', ') || 'no triggers, so never used'}`);
  report(json, { lessons }, lines.join('\n') || `No lessons in ${LESSONS_DIR} yet.`);
  return EXIT_DONE;
}

export function learn(project: Project, args: string[]): number {
  const { values, positionals } = parseFlags(args, {
    trigger: { type: 'string', multiple: true },
    text: { type: 'string' },
    list: { type: 'boolean' },
    json: { type: 'boolean' },
  });
  if (values.list) return list(project, values.json);

  const [name = ''] = positionals;
  if (positionals.length !== 1 || !/^[\p{L}\p{N}][\p{L}\p{N}_-]{0,63}$/u.test(name)) {
    throw new Refusal(
      'Name the lesson first, in letters, digits and hyphens, as in: learn prisma-drift --trigger P3005',
    );
  }
  const path = `${LESSONS_DIR}/${name}.md`;
  if (existsSync(join(project.root, path))) throw new Refusal(`${path} exists. Edit it, or choose another name.`);
  const triggers = (values.trigger ?? []).map((trigger) => trigger.trim().replace(/\s+/g, ' '));
  if (triggers.length === 0 || triggers.some((trigger) => trigger.length < 2)) {
    throw new Refusal('Give --trigger the words that a later prompt will hold, each of two characters or more.');
  }
  const body = (values.text ?? readInput()).trim();
  if (!body) throw new Refusal('The lesson is empty. Give it with --text, or on standard input.');
  if (body.length > MAX_LESSON_CHARACTERS) {
    throw new Refusal(`The lesson has ${body.length} characters. Shorten it to ${MAX_LESSON_CHARACTERS}, or split it.`);
  }

  writeAtomically(join(project.root, path), maskSecrets(project, withFrontmatter({ triggers }, `${body}\n`)));
  report(values.json, { path }, `Saved ${path}.`);
  return EXIT_DONE;
}
