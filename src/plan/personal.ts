import { CONFIG_FILE, LOCK_FILE } from '../base/layout.ts';
import { Refusal } from '../base/refusal.ts';
import { checkoutOf, excludeBlock, exposedPaths } from './git-visibility.ts';
import type { LockRecord } from './lock.ts';
import type { Finding, Survey } from './plan.ts';
import type { ProjectView, Wanted } from './wanted.ts';

function isOurFile(record: LockRecord | undefined): boolean {
  return record !== undefined && ('hash' in record || 'text' in record || record.created === true);
}

/** What a personal install goes without where it cannot write this file. */
function lossOf(file: Wanted): string {
  if (file.kind === 'entries') {
    const keys = new Set(file.entries.map(({ at }) => at[0]).filter((key) => key !== '$schema'));
    return `what we add to its ${[...keys].join(', ')}`;
  }
  if (file.kind === 'toml') return 'the settings that we add to it';
  return file.kind === 'block' ? 'the lines that we add to it' : 'our version';
}

/** Narrows a personal install to what git will not show, and hides the files that it creates. */
export function keepPersonal(view: ProjectView, survey: Survey): Partial<Survey> & { leftOut: Finding[] } {
  const checkout = checkoutOf(view.root);
  if (!checkout) {
    const message = 'this is no git repository, so nothing is hidden yet. Run again after git init';
    return { leftOut: [{ path: CONFIG_FILE, kind: 'note', message }] };
  }
  const exposed = exposedPaths(view.root, [...survey.wanted.map(({ path }) => path), CONFIG_FILE, LOCK_FILE]);
  const shared = [LOCK_FILE, CONFIG_FILE].find((path) => exposed.has(path));
  if (shared) {
    throw new Refusal(`Git tracks ${shared}, so this project has a shared install. Pass --no-local, not --local.`);
  }
  const wanted = survey.wanted.filter(({ path }) => !exposed.has(path));
  const created = wanted
    .map(({ path }) => path)
    .filter((path) => !survey.disk.get(path) || isOurFile(survey.records.get(path)));
  // A file of ours that has been committed since is the team's, and deleting it would show.
  const records = new Map([...survey.records].filter(([path, record]) => !(exposed.has(path) && isOurFile(record))));
  const leftOut = survey.wanted
    .filter(({ path }) => exposed.has(path))
    .map((file): Finding => {
      const message = `left out because ${exposed.get(file.path)}, so you go without ${lossOf(file)}`;
      return { path: file.path, kind: 'note', message };
    });
  return { wanted: [excludeBlock(checkout, created), ...wanted], records, leftOut };
}
