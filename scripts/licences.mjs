import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

function licenceOf(dir) {
  const { name, version } = JSON.parse(readFileSync(join(dir, 'package.json'), 'utf8'));
  const file = readdirSync(dir).find((entry) => /^licen[cs]e/i.test(entry));
  if (!file) throw new Error(`${name} is bundled but has no licence file`);
  return `--- ${name} ${version}\n\n${readFileSync(join(dir, file), 'utf8').replaceAll('\r\n', '\n').trim()}\n`;
}

/** The licence of each library that has code in these bundles, which are outputs of an esbuild metafile. */
export function licencesOf(root, bundles) {
  const dirs = bundles
    .flatMap(({ inputs }) => Object.entries(inputs))
    .filter(([, { bytesInOutput }]) => bytesInOutput > 0)
    .flatMap(([path]) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []);
  return [...new Set(dirs)]
    .sort()
    .map((dir) => licenceOf(join(root, dir)))
    .join('\n');
}
