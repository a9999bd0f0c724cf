import { join } from 'node:path';
import { HOOK_FILE } from '../../base/layout.ts';
import type { ClientDoctor } from '../../doctor/examination.ts';
import { error } from '../../doctor/finding.ts';
import { descriptionsIn, filesUnder, frontmatterField, sizesOf } from '../../doctor/instruction-files.ts';
import { itemsAt, settingsOf } from '../../doctor/settings-file.ts';
import { EVENT_NAMES } from '../hook-events.ts';
import { AGENTS_MD } from '../instructions.ts';
import { OPENCODE_CONFIGS } from './files.ts';

const PLUGIN_EVENTS = ['start', 'prompt', 'before-tool', 'after-tool', 'stop'] as const;

export const opencodeDoctor: ClientDoctor = {
  id: 'opencode',
  shellTool: 'bash',
  settingsFiles: () => OPENCODE_CONFIGS,

  pluginWires(root) {
    const names = PLUGIN_EVENTS.flatMap((kind) => EVENT_NAMES.opencode[kind] ?? []);
    const args = [join(root, HOOK_FILE), 'opencode'];
    return names.map((name) => ({ role: 'hook', name, command: 'node', args }));
  },

  faults({ view }) {
    const agents = ['agent', 'agents'].flatMap((dir) => filesUnder(view, `.opencode/${dir}`, /\.md$/));
    const listsTools = (file: string): boolean =>
      /^[^:]+$/.test(frontmatterField(view.read(file) ?? '', 'tools') ?? '');
    return agents.filter(listsTools).map((file) =>
      error('A list under "tools" makes OpenCode reject its whole configuration.', 'Use "permission" instead.', {
        file,
      }),
    );
  },

  // OpenCode has no trust step.
  approvals: () => [],

  loadedText({ view }) {
    const named = OPENCODE_CONFIGS.flatMap((file) => itemsAt(settingsOf(view, file), 'instructions')).map(String);
    const files = named
      .filter((path) => !/^[/~]|^\.\.|:/.test(path))
      .flatMap((path) => (path.includes('*') ? view.tracked([path]) : path));
    return [
      ...sizesOf(view, [view.exists(AGENTS_MD) ? AGENTS_MD : 'CLAUDE.md', ...files]),
      ...descriptionsIn(view, ['.agents/skills', '.claude/skills', '.opencode/skills', '.opencode/agents']),
    ];
  },
};
