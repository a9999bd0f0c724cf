import { pathIn } from '../paths.ts';
import type { Tree } from '../tree.ts';
import type { Tasks } from './task.ts';

const NAMES = ['GNUmakefile', 'makefile', 'Makefile'];
const MAX_EXPANSIONS = 6;
const MAX_SCRIPT_LENGTH = 100_000;

function expanded(text: string, variables: Map<string, string>): string {
  let result = text.replaceAll('$$', '\0');
  for (let round = 0; round < MAX_EXPANSIONS; round++) {
    let room = MAX_SCRIPT_LENGTH;
    result = result.replace(/\$[({]([\w.-]+)[)}]/g, (_, name: string) => {
      const value = variables.get(name) ?? '';
      room -= value.length;
      return room > 0 ? value : '$TOO_LONG';
    });
  }
  return result.replaceAll('$(shell ', '$(').replaceAll('$(info ', '(echo ').replaceAll('\0', '$');
}

/** Both sides of a conditional are read, so a target is safe only if it is safe either way. */
export function makeTargets(tree: Tree, dir: string): Tasks | undefined {
  return tree.once(`make ${dir}`, () => {
    const main = NAMES.map((name) => tree.text(pathIn(dir, name))).find((text) => text !== undefined);
    if (main === undefined) return undefined;
    const text = main.replace(/^-?include +(\S+)$/gm, (_, file: string) => tree.text(pathIn(dir, file)) ?? '');

    const variables = new Map([
      ['MAKE', 'make'],
      ['CURDIR', '.'],
      ['RM', 'rm -f'],
    ]);
    const rules: { names: string; needs: string; lines: string[] }[] = [];
    for (const line of text.replaceAll('\\\n', ' ').split('\n')) {
      const [, name, sign, value = ''] = /^ *(?:export +)?([\w.-]+)\s*([:?+!]*)=([^#]*)/.exec(line) ?? [];
      const [, names, needs = '', inline = ''] = /^([^\s#:=][^#:=]*)::?([^#;]*)(?:;(.*))?/.exec(line) ?? [];
      if (line[0] === '\t') rules.at(-1)?.lines.push(line);
      else if (name) variables.set(name, `${sign === '+' ? `${variables.get(name) ?? ''} ` : ''}${value.trim()}`);
      else if (names) rules.push({ names, needs: needs.includes('=') ? '' : needs, lines: [inline] });
    }

    const wordsOf = (list: string): string[] => expanded(list, variables).match(/[^\s|]+/g) ?? [];
    const known = new Set(rules.flatMap(({ names }) => wordsOf(names)));
    const targets: Tasks = new Map();
    for (const { names, needs, lines } of rules) {
      const steps = [
        ...wordsOf(needs).flatMap((need) => (known.has(need) ? `make ${need}` : [])),
        // Each line has a shell of its own, and `-` makes make pass over a failure.
        ...lines.map((line) =>
          expanded(line, variables)
            .trim()
            .replace(/^[@+]+/, '')
            .replace(/^-@?(.*)/, '$1 || true'),
        ),
      ].filter((step) => step && step[0] !== '#');
      const script = steps.map((step) => `(${step}\n)\n`).join('');
      for (const name of wordsOf(names)) targets.set(name, { script: (targets.get(name)?.script ?? '') + script });
    }
    return targets;
  });
}
