import type { Lock } from '../plan/lock.ts';
import type { Plan } from '../plan/plan.ts';
import { error, type Finding, INSTALLER, notice } from './finding.ts';

const RERUN = `Run: ${INSTALLER}`;
const MAX_LISTED = 5;

function listed(paths: string[]): string {
  const more = paths.length - MAX_LISTED;
  return paths.slice(0, MAX_LISTED).join(', ') + (more > 0 ? ` and ${more} more` : '');
}

/** What the plan for a re-run says about the install as it stands. */
export function installState({ changes, findings }: Plan, lock: Lock): Finding[] {
  const isThisVersion = lock.installer === PACKAGE_VERSION;
  const recorded = changes.filter(({ path, after }) => after && lock.files[path]?.kind === 'generated');
  const missing = recorded.filter(({ before }) => !before);
  const altered = recorded.filter(({ path, before }) => before && isThisVersion && /\.c?js$/.test(path));
  // A fresh clone is whole without the personal seeds, which the shared lock records, but not without other ignored files.
  const needed = changes.filter(({ path, personal }) => !(personal && lock.files[path]));
  const pending = needed.filter((change) => ![...missing, ...altered].includes(change));
  const cause = isThisVersion ? 'The install is out of date' : `Version ${lock.installer} is installed`;
  return [
    ...missing.map(({ path }) => error('The file is missing.', RERUN, { file: path })),
    ...altered.map(({ path }) => error('The script is not the one that was installed.', RERUN, { file: path })),
    ...findings.flatMap(({ kind, path: file, message }) => {
      if (kind === 'conflict') {
        const fix = `Run ${INSTALLER} to see both sides, then add --keep-mine ${file} or --take-new ${file}`;
        return [error('Your edit and the new template conflict.', fix, { file })];
      }
      const fix = `If that was not meant, run: ${INSTALLER} --restore ${file}`;
      return kind === 'deleted' ? [notice(`Not installed: ${message}.`, fix, { file })] : [];
    }),
    ...(pending.length > 0 && missing.length + altered.length === 0
      ? [notice(`${cause}: a re-run would change ${listed(pending.map(({ path }) => path))}.`, RERUN)]
      : []),
  ];
}
