import { templates } from 'harness:templates';
import Handlebars from 'handlebars/runtime';

function oneLine(text: string): string {
  return text.replace(/[\s\p{Cc}]+/gu, ' ').trim();
}

/** Text as a Markdown code span, in which no client expands an `@` import or strips a comment. */
export function codeSpan(text: string): string {
  const line = oneLine(text);
  const ticks = '`'.repeat(Math.max(0, ...(line.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  return ticks.length > 1 ? `${ticks} ${line} ${ticks}` : `\`${line}\``;
}

/** Text for one line of Markdown, quoted as code where it could be read as anything but text. */
function markdownText(text: string): string {
  return /[@<*_`[\\#]/.test(text) ? codeSpan(text) : oneLine(text);
}

export const HELPERS = {
  json: (value: unknown): string => JSON.stringify(value),
  md: markdownText,
  code: codeSpan,
};

export function renderTemplate(path: string, variables: object): string {
  const specification = templates[path];
  if (!specification) throw new Error(`No template for ${path}`);
  return Handlebars.template(specification())(variables, { helpers: HELPERS });
}
