import { existsSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { ClientDoctor, Examination } from '../../doctor/examination.ts';
import { error, notice } from '../../doctor/finding.ts';
import { descriptionsIn, sizesOf, withImports } from '../../doctor/instruction-files.ts';
import { settingsOf, userSettings } from '../../doctor/settings-file.ts';
import { valueAt } from '../../formats/json-value.ts';
import { projectPath } from '../../runtime/project.ts';
import { GEMINI_SETTINGS } from '../instructions.ts';

function userFile({ env, home }: Examination, name: string): string {
  return join(env.GEMINI_CLI_HOME ?? home, '.gemini', name);
}

/** The project's value of a setting or, where it has none, the user's. */
function setting(exam: Examination, ...path: string[]): unknown {
  return (
    valueAt(settingsOf(exam.view, GEMINI_SETTINGS), path) ??
    valueAt(userSettings(userFile(exam, 'settings.json')), path)
  );
}

/** Of the rules that cover a folder, Gemini CLI follows the one with the longest path. */
function isTrusted(exam: Examination): boolean {
  const { env, view } = exam;
  if (env.GEMINI_CLI_TRUST_WORKSPACE) return env.GEMINI_CLI_TRUST_WORKSPACE === 'true';
  const user = userSettings(userFile(exam, 'settings.json'));
  if (valueAt(user, ['security', 'folderTrust', 'enabled']) === false) return true;
  const rules = userSettings(env.GEMINI_CLI_TRUSTED_FOLDERS_PATH ?? userFile(exam, 'trustedFolders.json'));
  const [closest] = Object.entries(rules)
    .filter(([path, level]) => {
      const dir = level === 'TRUST_PARENT' ? dirname(path) : path;
      return existsSync(dir) && projectPath(realpathSync.native(dir), view.root) !== undefined;
    })
    .sort(([first], [second]) => second.length - first.length);
  return closest !== undefined && closest[1] !== 'DO_NOT_TRUST';
}

export const geminiDoctor: ClientDoctor = {
  id: 'gemini',
  shellTool: 'run_shell_command',
  settingsFiles: () => [GEMINI_SETTINGS],

  faults(exam) {
    if (setting(exam, 'hooksConfig', 'enabled') !== false) return [];
    const message = '"hooksConfig.enabled" is false, so Gemini CLI runs none of our hooks.';
    return [error(message, `Set it to true in ${GEMINI_SETTINGS}.`)];
  },

  approvals(exam) {
    if (isTrusted(exam)) return [];
    const message = 'Gemini CLI does not trust this folder yet, so it ignores our hooks, and exits 55 as a delegate.';
    return [notice(message, 'Start `gemini` here and trust the folder.')];
  },

  loadedText(exam) {
    const names = [setting(exam, 'context', 'fileName') ?? 'GEMINI.md'].flat().map(String);
    return [
      ...sizesOf(exam.view, withImports(exam.view, names)),
      ...descriptionsIn(exam.view, ['.agents/skills', '.gemini/skills', '.gemini/agents']),
    ];
  },
};
