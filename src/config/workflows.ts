import * as v from 'valibot';
import { count, section, setting } from './fields.ts';

const skillName = v.pipe(v.string(), v.regex(/^\w[\w.-]*$/, "Expected the name of a skill's folder"));
const keyword = v.pipe(v.string(), v.regex(/^\S.*\S$/, 'Expected two characters or more, with no space around them'));

export const workflowSettings = {
  workflows: section({
    keywords: setting(v.record(skillName, v.array(keyword)), {}, "More keywords, under each skill's name."),
    maxIterations: count(20, 'A loop ends after this many iterations.'),
    maxStalls: count(3, 'A loop ends after this many iterations in a row that changed no file.'),
    expiryMinutes: count(120, 'A mode ends this long after it started or after its last iteration.'),
    lessonCharacters: setting(
      v.pipe(v.number(), v.integer(), v.minValue(500), v.maxValue(6000)),
      3000,
      'The most text from learned skills that one prompt gets.',
    ),
  }),
};
