import { statSync } from 'node:fs';
import { join } from 'node:path';
import { cleanGlob } from '../../base/globs.ts';
import { sections } from './markdown.ts';
import type { Spec } from './specs.ts';

/** A list item that starts with a file's path in backticks. */
const LISTED_FILE = /^ *(?:[-*+]|\d+[.)])[ \t]+(?:\[.\] )?`([^`*\n]+\.\w+)`/gm;

/** The files under the spec's "Docs" heading that are missing, or were last written before its confirmation. */
export function untouchedDocs(root: string, { bytes, status }: Spec): string[] {
  const since = status.state === 'confirmed' ? Date.parse(status.at) : 0;
  return sections(bytes.toString())
    .filter(({ heading }) => /^#+\s+(?:docs|documentation)\b/i.test(heading))
    .flatMap(({ body }) => [...body.matchAll(LISTED_FILE)].map(([, path]) => cleanGlob(path as string)))
    .filter((path) => (statSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs ?? -1) < since);
}
