import type { Preset } from './preset.ts';

export const dotnet: Preset = {
  id: 'dotnet',
  label: '.NET',
  ecosystem: 'dotnet',
  profile: {
    risks: [
      'A changed public signature breaks compiled callers',
      '`.Result` and `.Wait()` can deadlock',
      'Undisposed or wrongly scoped services leak',
    ],
  },
  secretFiles: ['local.settings.json'],
  publishCommands: ['dotnet nuget push', 'nuget push'],
};
