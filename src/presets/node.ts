import type { Preset } from './preset.ts';

export const node: Preset = {
  id: 'node',
  label: 'Node.js',
  ecosystem: 'node',
  profile: { risks: ['exported API and types', 'dependency and lockfile changes', 'unhandled rejections'] },
  publishCommands: ['changeset publish', 'lerna publish', 'semantic-release', 'release-it', 'jsr publish'],
};
