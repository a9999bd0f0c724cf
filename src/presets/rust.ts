import type { Preset } from './preset.ts';

export const rust: Preset = {
  id: 'rust',
  label: 'Rust',
  ecosystem: 'rust',
  profile: { risks: ['unsafe blocks', 'panics on input', 'public API and feature flags'] },
  publishCommands: ['cargo publish', 'cargo release'],
};
