import type { Preset } from './preset.ts';

export const rust: Preset = {
  id: 'rust',
  label: 'Rust',
  ecosystem: 'rust',
  profile: {
    risks: [
      '`unsafe` code must uphold its invariants by hand',
      '`unwrap` on input is a crash',
      'Public API and feature changes break dependants',
    ],
  },
  publishCommands: ['cargo publish', 'cargo release'],
};
