import type { Preset } from './preset.ts';

export const python: Preset = {
  id: 'python',
  label: 'Python',
  ecosystem: 'python',
  profile: {
    risks: [
      'A changed public signature breaks callers only at run time',
      'Untrusted input in shells, SQL or `pickle` runs as code',
    ],
  },
  secretFiles: ['.pypirc'],
  publishCommands: ['twine upload', 'uv publish', 'poetry publish', 'pdm publish', 'hatch publish', 'flit publish'],
};
