// Settings of ours that switch a feature off, or name a program that this machine lacks.
import { join } from 'node:path';
import { CONFIG_FILE } from '../base/layout.ts';
import { CLIENT_IDS } from '../base/names.ts';
import type { Detection } from '../detect/detection.ts';
import { allRoutings } from '../runtime/delegate/routes.ts';
import { findProgram } from '../runtime/process/program.ts';
import { foldersOf } from '../runtime/team/fix/folders.ts';
import { FIXERS, findFixer } from '../runtime/team/fix/tools.ts';
import type { Examination } from './examination.ts';
import { type Finding, notice } from './finding.ts';

export function switchedOff({ config }: Examination): Finding[] {
  const off = Object.entries(config.hooks).flatMap(([name, isOn]) => (isOn ? [] : `hooks.${name}`));
  if (off.length === 0) return [];
  return [
    notice(`Switched off: ${off.join(', ')}.`, 'If that was not meant, delete those keys.', { file: CONFIG_FILE }),
  ];
}

/** A built-in category lists every client that could serve, so it matters only once none of them is there. */
export function absentRoutes({ config, view, env }: Examination): Finding[] {
  if (!config.packs.includes('routing')) return [];
  const installed = CLIENT_IDS.filter((client) => findProgram(client, env));
  const routings = allRoutings({ root: view.root, config });
  const fix = `Install the client, or change the routes under routing.categories in ${CONFIG_FILE}.`;
  const stranded = routings.filter(({ routes }) => !routes.some(({ client }) => installed.includes(client)));
  const chosen = routings.filter(({ category }) => config.routing.categories[category]?.routes);
  return [
    ...chosen.flatMap(({ category, routes }) => {
      const absent = [...new Set(routes.map(({ client }) => client))].filter((client) => !installed.includes(client));
      return absent.map((client) => notice(`The category "${category}" names ${client}, which is not installed.`, fix));
    }),
    ...(stranded.length > 0
      ? [notice(`No installed client can take ${stranded.map(({ category }) => category).join(', ')}.`, fix)]
      : []),
  ];
}

export function absentFixers({ config, view }: Examination, { stacks }: Detection): Finding[] {
  if (!config.packs.includes('team') || !config.hooks.fixOnEdit) return [];
  const dirs = [...new Set(['.', ...stacks.map(({ dir }) => dir)])];
  return FIXERS.flatMap((fixer) => {
    const lacking = dirs.filter((dir) => {
      const folders = foldersOf(view.root, join(view.root, dir, 'any-file'));
      return fixer.isConfiguredIn(join(view.root, dir)) && !findFixer(fixer, folders);
    });
    const places = lacking.map((dir) => (dir === '.' ? 'the root' : dir)).join(', ');
    const message = `${fixer.name} is configured in ${places} but not installed, so edits are not fixed with it.`;
    return lacking.length > 0 ? [notice(message, `Install ${fixer.name}, or the project's dependencies.`)] : [];
  });
}
