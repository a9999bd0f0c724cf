import { globMatcher } from '../base/globs.ts';

/** True for an ignored path, false for one that a `!` rule brings back, undefined where no rule speaks. */
export type IgnoreRules = (path: string) => boolean | undefined;

function globOf(rule: string): string {
  const glob = rule
    .replace(/\/$/, '')
    .replace(/\[(\w)(\w)\]/g, '{$1,$2}')
    .replace(/\\(.)/g, '$1');
  return glob.includes('/') ? glob : `**/${glob}`;
}

/** Reads a .gitignore. Paths are from its folder. */
export function ignoreRules(text: string): IgnoreRules {
  const runs: { ignores: boolean; globs: string[] }[] = [];
  for (const line of text.split('\n')) {
    const rule = line.trim().replace(/^!/, '');
    // A rule with many stars can take a regular expression very long.
    if (/^(?:#|[./]*$)/.test(rule) || rule.split(/\*+/).length > 5) continue;
    const ignores = line[0] !== '!';
    if (runs[0]?.ignores !== ignores) runs.unshift({ ignores, globs: [] });
    runs[0]?.globs.push(globOf(rule));
  }
  const lastFirst = runs.map(({ ignores, globs }) => ({ ignores, matches: globMatcher(globs, false) }));
  return (path) => lastFirst.find(({ matches }) => matches(path))?.ignores;
}
