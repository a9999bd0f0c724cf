import type { Preset } from './preset.ts';

export const go: Preset = {
  id: 'go',
  label: 'Go',
  ecosystem: 'go',
  profile: {
    risks: [
      'Shared state races, and goroutines leak without cancellation',
      'A dropped error hides a failure',
      'Edits to generated code are overwritten',
    ],
  },
  publishCommands: ['goreleaser release'],
};
