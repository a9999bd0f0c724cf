import { readdirSync, readFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import Handlebars from 'handlebars';

/** Serves `harness:templates`: each template precompiled, under the path of the file that it becomes. */
export function precompiledTemplates(dir) {
  const entry = (file) => {
    const source = readFileSync(join(dir, file), 'utf8');
    const compiled = Handlebars.precompile(source, { noEscape: true, strict: true, preventIndent: true });
    return `${JSON.stringify(file.slice(0, -'.hbs'.length).replaceAll(sep, '/'))}: () => (${compiled})`;
  };
  return {
    name: 'precompiled-templates',
    setup(build) {
      build.onResolve({ filter: /^harness:templates$/ }, ({ path }) => ({ path, namespace: 'templates' }));
      build.onLoad({ filter: /.*/, namespace: 'templates' }, () => {
        const files = readdirSync(dir, { recursive: true }).filter((file) => file.endsWith('.hbs'));
        return { contents: `export const templates = {${files.sort().map(entry).join(',\n')}};` };
      });
    },
  };
}
