import type { Preset } from './preset.ts';

export const dotnet: Preset = {
  id: 'dotnet',
  label: '.NET',
  ecosystem: 'dotnet',
  profile: { risks: ['public API', 'blocking on async code', 'disposal and service lifetimes'] },
  secretFiles: ['local.settings.json'],
  publishCommands: ['dotnet nuget push', 'nuget push'],
};
