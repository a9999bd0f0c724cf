import type { Preset } from './preset.ts';

export const node: Preset = {
  id: 'node',
  label: 'Node.js',
  ecosystem: 'node',
  profile: {
    risks: [
      'A changed export or type breaks its importers',
      'Dependency changes belong with their lockfile',
      'An unawaited promise loses its error',
    ],
  },
  publishCommands: [
    'changeset publish',
    'lerna publish',
    'semantic-release',
    'release-it',
    'np',
    'jsr publish',
    'vsce publish',
  ],
};
