import Handlebars from 'handlebars';
import { messageOf, Refusal } from '../base/refusal.ts';
import { isObject } from '../formats/json-value.ts';
import { lineAt } from '../formats/lines.ts';
import { HELPERS } from './render.ts';

/** Handlebars and JSON.stringify look for these on any object. */
const PROBED = ['toJSON', 'toHTML'];

/** Handlebars' strict mode lets a mistyped name pass as the argument of `#if` or of a helper. */
function strictly(variables: object): object {
  return new Proxy(variables, {
    get(target, key): unknown {
      const isUnknown = typeof key === 'string' && !(key in target) && !PROBED.includes(key);
      if (isUnknown) throw new Error(`"${key}" not defined`);
      const value = Reflect.get(target, key);
      return isObject(value) ? strictly(value) : value;
    },
  });
}

/** Renders a team's template. A fault is a refusal that names `file` and the line. */
export function renderTeamTemplate(source: string, variables: object, file: string): string {
  // `${{ x }}` is a GitHub Actions expression, not a variable of ours.
  const escaped = source.replace(/\$\{\{/g, '$\\{{');
  try {
    const template = Handlebars.compile(escaped, { noEscape: true, strict: true, preventIndent: true });
    return template(strictly(variables), { helpers: HELPERS });
  } catch (error) {
    throw new Refusal(describeFault(error as Error, source, file));
  }
}

function describeFault(error: Error & { lineNumber?: number }, source: string, file: string): string {
  const [first = '', ...rest] = messageOf(error).split('\n');
  const name = /^"(.+?)" not defined|^The partial (\S+)/.exec(first)?.slice(1).join('');
  const use = name && [...source.matchAll(/\{\{[^{}]*/g)].find(([tag]) => tag.split(/[^\w-]+/).includes(name));
  const line = error.lineNumber ?? (use ? lineAt(source, use.index) : /on line (\d+)/.exec(first)?.[1]);
  const where = line ? `${file}:${line}` : file;
  if (name) return `${where}: "${name}" is no variable or helper. Correct it, or write \\{{ for plain braces.`;
  const cause = first.startsWith('Parse error') ? rest.at(-1) : first.replace(/ - \d+:\d+$/, '');
  return `${where}: the template cannot be rendered (${cause}). Correct it.`;
}
