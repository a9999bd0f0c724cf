import type { Preset } from './preset.ts';

export const go: Preset = {
  id: 'go',
  label: 'Go',
  ecosystem: 'go',
  profile: { risks: ['exported API', 'data races and goroutine leaks', 'dropped errors', 'edits to generated code'] },
  publishCommands: ['goreleaser release'],
};
