import { pathIn } from '../paths.ts';
import type { Tree } from '../tree.ts';
import type { Tasks } from './task.ts';

const RECIPE = /^@?([\w-]+)((?: +(?:[^\s:'"]|'[^']*'|"[^"]*")+)*) *:(?!=)([^#]*)/;
const ASSIGNMENT = /^(?:export +)?([\w-]+) *:= *(?:(["'])(.*)\2 *$)?/;
/** `build`, or `(build "release")` with arguments. */
const DEPENDENCY = /\( *([\w:-]+)(?:"[^"]*"|'[^']*'|[^)"'])*\)|([\w:-]+)/g;
const PARAMETER = /([*+]?)\$?([\w-]+)(=(?:'([^']*)'|"([^"]*)"|\S+))?/g;

/** A recipe from a module or an import is not seen. */
export function justRecipes(tree: Tree, dir: string): Tasks | undefined {
  return tree.once(`just ${dir}`, () => {
    const file = tree.list(dir).files.find((name) => /^\.?justfile$/i.test(name));
    const text = file && tree.text(pathIn(dir, file));
    if (text === undefined) return undefined;

    // A block is a line at the margin with the indented lines under it.
    const blocks = text.replaceAll('\\\n', ' ').split(/\n(?=\S)/);
    const variables = new Map<string | undefined, string | undefined>();
    for (const block of blocks) {
      const [, name, , value] = ASSIGNMENT.exec(block.trimEnd()) ?? [];
      variables.set(name, value);
    }

    const recipes: Tasks = new Map();
    for (const block of blocks) {
      const [header = '', ...lines] = block.split('\n');
      const [, name, parameterText = '', needs = ''] = RECIPE.exec(header) ?? [];
      const parameters = [...parameterText.matchAll(PARAMETER)];
      if (!name) continue;
      const optional = parameters.filter(([, sign, , fallback]) => sign === '*' || fallback);
      const defaults = new Map(optional.map(([, , key, , single, double]) => [key, single ?? double ?? '']));
      const body = lines.map((line) =>
        line
          .trim()
          .replace(/^@/, '')
          .replace(/^-@?(.*)/, '$1 || true')
          .replace(
            /\{\{([^{}]*)\}\}/g,
            (_, key: string) => defaults.get(key.trim()) ?? variables.get(key.trim()) ?? '$UNKNOWN',
          ),
      );
      const calls = [...needs.matchAll(DEPENDENCY)].map(([, called, plain]) => `just ${plain ?? `${called} $UNKNOWN`}`);
      const script = [recipes.get(name)?.script ?? '', ...calls, ...body].join('\n');
      recipes.set(name, { script, needsArguments: optional.length < parameters.length });
    }
    return recipes;
  });
}
