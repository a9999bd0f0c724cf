// Trust and hook approval, as Codex keeps them in the user's config.toml.
import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { HOOK_FILE } from '../../base/layout.ts';
import { type Examination, mainCheckout } from '../../doctor/examination.ts';
import { type Finding, notice } from '../../doctor/finding.ts';
import { entriesAt, itemsAt, userSettings } from '../../doctor/settings-file.ts';
import { type Json, type JsonObject, valueAt } from '../../formats/json-value.ts';

import { CODEX_HOOKS } from './files.ts';

export function codexUserConfig({ env, home }: Examination): JsonObject {
  return userSettings(join(env.CODEX_HOME ?? join(home, '.codex'), 'config.toml'));
}

function samePath(first: string, second: string): boolean {
  const plain = (path: string): string => path.replace(/^\\\\\?\\/, '').toLowerCase();
  return process.platform === 'win32' ? plain(first) === plain(second) : first === second;
}

function entryFor(entries: [string, Json][], key: string): Json | undefined {
  return entries.find(([name]) => samePath(name, key))?.[1];
}

/** What Codex hashes to tell that an approved hook has changed: its entry with defaults filled in, keys sorted. */
function hookHash(event: string, matcher: Json | undefined, hook: Json): string {
  const { command, timeout = 600, statusMessage, async = false } = hook as JsonObject;
  const identity = { event_name: event, hooks: [{ async, command, statusMessage, timeout, type: 'command' }], matcher };
  return `sha256:${createHash('sha256').update(JSON.stringify(identity)).digest('hex')}`;
}

export function codexApprovals(exam: Examination): Finding[] {
  const { view } = exam;
  const user = codexUserConfig(exam);
  const { top, project } = mainCheckout(view.root);
  const levels = [view.root, top].map((dir) => valueAt(entryFor(entriesAt(user, 'projects'), dir), ['trust_level']));
  if (levels.find(Boolean) !== 'trusted') {
    const message = 'Codex does not trust this folder yet, so it ignores our hooks, sandbox profile, rules and agents.';
    return [notice(message, 'Start `codex` here, trust the folder, then approve the hooks under /hooks.')];
  }

  // In a linked worktree Codex runs the main checkout's hooks.
  const hooksFile = join(project, CODEX_HOOKS);
  const settings = userSettings(hooksFile);
  const waiting = entriesAt(settings, 'hooks').flatMap(([name]) => {
    const event = name.replace(/\B[A-Z]/g, '_$&').toLowerCase();
    return itemsAt(settings, 'hooks', name).flatMap((group, groupIndex) =>
      itemsAt(group, 'hooks').flatMap((hook, index) => {
        if (!String(valueAt(hook, ['command'])).includes(HOOK_FILE)) return [];
        const key = `${hooksFile}:${event}:${groupIndex}:${index}`;
        const state = entryFor(entriesAt(user, 'hooks', 'state'), key);
        const isApproved = valueAt(state, ['trusted_hash']) === hookHash(event, valueAt(group, ['matcher']), hook);
        return isApproved && valueAt(state, ['enabled']) !== false ? [] : [name];
      }),
    );
  });
  if (waiting.length === 0) return [];
  const message = `Codex silently skips hooks that you have not approved as they now stand: ${waiting.join(', ')}.`;
  return [notice(message, 'Start `codex` here and approve them under /hooks.', { file: CODEX_HOOKS })];
}
