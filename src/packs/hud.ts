import { claudeSettingsPath } from '../clients/claude/files.ts';
import { rootFinder } from '../clients/hook-command.ts';
import type { JsonEntry } from '../plan/wanted.ts';
import type { Contribution, Pack, Setup } from './pack.ts';
import { runtimeFile } from './runtime-file.ts';

function contribute(setup: Setup): Contribution {
  const { config, view } = setup;
  if (!config.agents.includes('claude')) {
    return { notices: ['The hud pack adds nothing here: only Claude Code runs a command for its status line.'] };
  }
  const script = runtimeFile('statusline');
  const path = claudeSettingsPath(setup);
  const command = rootFinder(script.path);
  const entry: JsonEntry = { kind: 'key', at: ['statusLine'], value: { type: 'command', command } };
  const settings = view.read(path) ?? '';
  const isTaken = /"statusLine"\s*:/.test(settings) && !settings.includes(script.path);
  return {
    files: [script, { kind: 'entries', path, entries: [entry] }],
    events: ['start', 'stop', 'subagent-start', 'subagent-stop'],
    notices: isTaken
      ? [`${path} keeps its own status line. To add ours, have it pipe its input to: node ${script.path}`]
      : [],
  };
}

export const hud: Pack = { id: 'hud', summary: 'status line', contribute };
