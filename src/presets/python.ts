import type { Preset } from './preset.ts';

export const python: Preset = {
  id: 'python',
  label: 'Python',
  ecosystem: 'python',
  profile: { risks: ['public API', 'dependency and lockfile changes', 'untrusted input to shells, SQL or pickle'] },
  secretFiles: ['.pypirc'],
  publishCommands: ['twine upload', 'uv publish', 'poetry publish', 'pdm publish', 'hatch publish', 'flit publish'],
};
