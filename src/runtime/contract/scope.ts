import { globMatcher } from '../../base/globs.ts';
import { HANDOFFS_DIR, LESSONS_DIR, LOCAL_DIR, LOG_FILE, NOTES_DIR, SPECS_DIR } from '../../base/layout.ts';
import type { Bounds, Handoff } from './handoff.ts';

export interface ChangedFile {
  path: string;
  status: 'added' | 'modified' | 'deleted';
}

/**
 * The harness's own notes and state, where a slash ends a folder. They are always in scope and never part of the
 * content.
 */
export const BOOKKEEPING: readonly string[] = [
  LOG_FILE,
  ...[HANDOFFS_DIR, NOTES_DIR, SPECS_DIR, LESSONS_DIR, LOCAL_DIR].map((dir) => `${dir}/`),
];

export function isBookkeeping(path: string): boolean {
  return BOOKKEEPING.some((own) => (own.endsWith('/') ? path.startsWith(own) : path === own));
}

/** Tests whether a change to a file keeps within the bounds. */
export function boundsMatcher(bounds: Bounds): (file: ChangedFile) => boolean {
  const isInScope = globMatcher(bounds.scope);
  const isForbidden = globMatcher(bounds.forbid);
  const mayDelete = globMatcher(bounds.delete);
  return ({ path, status }) => (status === 'deleted' && mayDelete(path)) || (isInScope(path) && !isForbidden(path));
}

/** The files whose change none of these bounds allow. */
export function outsideBounds(files: ChangedFile[], bounds: Bounds[]): ChangedFile[] {
  const matchers = bounds.map(boundsMatcher);
  return files.filter((file) => !matchers.some((allows) => allows(file)));
}

/** The ways in which an entry now allows more than it did when it opened. */
export function widenings({ origin, ...now }: Handoff): string[] {
  if (!origin) return ['the record of its first scope is missing'];
  // A glob is matched as if it were a path, with `**` as two folders, so that narrowing `src/**` does not count.
  const beyond = (globs: string[], others: string[]): string[] => {
    const covers = globMatcher(others);
    return globs.filter((glob) => !others.includes(glob) && !covers(glob.replaceAll('**', '*/*')));
  };
  return [
    ...beyond(now.scope, origin.scope).map((glob) => `${glob} was added`),
    ...beyond(origin.forbid, now.forbid).map((glob) => `${glob} is no longer forbidden`),
    ...beyond(now.delete, [...origin.delete, ...origin.scope]).map((glob) => `${glob} may now be deleted`),
  ];
}
