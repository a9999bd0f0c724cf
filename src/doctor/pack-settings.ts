// Settings of ours that switch a feature off, or name a program that this machine lacks.
import { join } from 'node:path';
import { CONFIG_FILE } from '../base/layout.ts';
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

/** A built-in category lists every client that could serve, so only one that is left with no route is worth a word. */
export function absentRoutes({ config, view, env }: Examination): Finding[] {
  if (!config.packs.includes('routing')) return [];
  return allRoutings({ root: view.root, config }).flatMap(({ category, routes }) => {
    const clients = [...new Set(routes.map(({ client }) => client))];
    const absent = clients.filter((client) => !findProgram(client, env));
    const fix = `Install ${absent.join(' or ')}, or change routing.categories.${category}.routes in ${CONFIG_FILE}.`;
    if (absent.length === clients.length) return [notice(`The category "${category}" has no installed client.`, fix)];
    const isChosen = config.routing.categories[category]?.routes !== undefined;
    const message = `The category "${category}" names ${absent.join(' and ')}, not installed here, so it falls back.`;
    return isChosen && absent.length > 0 ? [notice(message, fix)] : [];
  });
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
