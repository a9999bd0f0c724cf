import { splitFrontmatter } from '../clients/frontmatter.ts';
import { importsOf } from '../clients/instructions.ts';
import type { ProjectView } from '../plan/wanted.ts';
import type { LoadedText } from './examination.ts';

const MAX_DEPTH = 4;

/** The files with this ending at or under `dir`, as far down as clients' own folders go. */
export function filesUnder(view: ProjectView, dir: string, ending: RegExp, depth: number = MAX_DEPTH): string[] {
  return view.list(dir).flatMap((name) => {
    const path = `${dir}/${name}`;
    if (name === 'node_modules') return [];
    if (view.list(path).length > 0) return depth > 1 ? filesUnder(view, path, ending, depth - 1) : [];
    return ending.test(path) ? [path] : [];
  });
}

/** The text of one top-level field. Clients see frontmatter only where it comes first in the file. */
export function frontmatterField(text: string, key: string): string | undefined {
  const fields = splitFrontmatter(text).header;
  return new RegExp(`^${key}:(.*(?:\\n[ \\t-].*)*)`, 'm').exec(fields)?.[1]?.trim();
}

export function sizesOf(view: ProjectView, paths: string[], sent: (text: string) => string = String): LoadedText[] {
  const oncePerFile = new Map(paths.toReversed().map((path) => [view.realPath(path), path]));
  return [...oncePerFile.values()]
    .reverse()
    .map((source) => ({ source, bytes: Buffer.byteLength(sent(view.read(source) ?? '').trim()) }))
    .filter(({ bytes }) => bytes > 0);
}

/** Of a skill or an agent, a client lists only the name and description until it is used. */
export function descriptionsIn(view: ProjectView, dirs: string[]): LoadedText[] {
  const listed = dirs
    .flatMap((dir) => filesUnder(view, dir, /\/SKILL\.md$|agents\/[^/]+\.md$/, 2))
    .map((path) => view.read(path) ?? '')
    .filter((text) => frontmatterField(text, 'disable-model-invocation') !== 'true')
    .map((text) => `${frontmatterField(text, 'name') ?? ''}${frontmatterField(text, 'description') ?? ''}`);
  const bytes = Buffer.byteLength([...new Set(listed)].join(''));
  return bytes > 0 ? [{ source: 'skill and agent descriptions', bytes }] : [];
}

/** These files, and those of the project that they import with `@`, directly or not. */
export function withImports(view: ProjectView, paths: string[]): string[] {
  const found = new Set(paths);
  for (const path of found) {
    for (const imported of importsOf(view, path)) if (!imported.startsWith('../')) found.add(imported);
  }
  return [...found];
}
