import { LOG_FILE, POLICY_FILE, PROFILE_FILE, PROTOCOL_FILE } from '../base/layout.ts';
import { type Policy, PUBLISH_COMMANDS } from '../base/policy.ts';
import { printJson } from '../formats/json-print.ts';
import { PRESETS } from '../presets/index.ts';
import type { Pack, Setup } from './pack.ts';
import { checklistFiles, profileFile } from './profile.ts';
import { runtimeFile } from './runtime-file.ts';

function publishCommandsOf(presets: Setup['presets']): string[] {
  return [...new Set(presets.flatMap((preset) => preset.publishCommands ?? []))];
}

export function policyOf({ presets }: Pick<Setup, 'presets'>): Policy {
  return {
    secretFiles: [...new Set(presets.flatMap((preset) => preset.secretFiles ?? []))],
    // A project often holds more than its detected stacks, and `cargo publish` publishes wherever it runs.
    publishCommands: publishCommandsOf(PRESETS),
    publishEdits: presets.flatMap((preset) => preset.publishEdits ?? []),
  };
}

/** The clients' own rules still stop these while our hook cannot start or is not yet approved. */
const LANDING_COMMANDS = ['gh pr merge', 'git push origin main', 'git push origin master'];

const NO_COMMAND =
  `No check command was found, so nothing can pass verify yet. Add yours to ${PROFILE_FILE}:\n` +
  '  ```sh verify\n  <one command on each line>\n  ```';

export const core: Pack = {
  id: 'core',
  summary: 'rules, handoff log, profile, verify, review and the gate',
  contribute(setup) {
    const { config, detection, render, view } = setup;
    const policy = policyOf(setup);
    const hasCommands = detection.verify.length > 0 || /^\s*```\w* verify/m.test(view.read(PROFILE_FILE) ?? '');
    return {
      files: [
        { kind: 'seed', path: LOG_FILE, text: render(LOG_FILE) },
        profileFile(setup),
        { kind: 'managed', path: PROTOCOL_FILE, text: render(PROTOCOL_FILE) },
        ...checklistFiles(setup),
        { kind: 'generated', path: POLICY_FILE, text: printJson(policy) },
        runtimeFile('harness'),
        runtimeFile('hook'),
        runtimeFile('hook-handlers'),
      ],
      skills: ['codex-handoff', 'implement-task', 'cross-review'],
      agents: [
        { name: 'cross-reviewer', description: 'Reviews a change read-only and returns a verdict.', access: 'read' },
      ],
      events: ['start', 'before-tool', 'after-tool'],
      askCommands: [
        ...LANDING_COMMANDS,
        ...PUBLISH_COMMANDS,
        ...publishCommandsOf(setup.presets),
        ...config.gate.commands,
      ],
      notices: hasCommands ? [] : [NO_COMMAND],
    };
  },
};
