// Where to look for wiring that today's clients no longer have.
import { HARNESS } from '../base/layout.ts';
import { OPENCODE_CONFIGS } from '../clients/opencode/files.ts';
import { deadWiring } from './dead-wiring.ts';
import type { Examination } from './examination.ts';
import { type Finding, notice } from './finding.ts';
import { filesUnder } from './instruction-files.ts';
import { settingsOf } from './settings-file.ts';
import { scriptsOf } from './wiring.ts';

const ROOT_FILES = ['CLAUDE.md', '.claude/CLAUDE.md', 'AGENTS.md', 'GEMINI.md', 'package.json', 'Makefile', 'justfile'];
const FOLDERS = ['.claude', '.agents', '.codex', '.gemini', '.opencode'].flatMap((client) =>
  ['agents', 'commands', 'hooks', 'rules', 'scripts', 'skills'].map((kind) => `${client}/${kind}`),
);
const TEXT_FILE = /\.(?:md|toml|json|sh|ps1|py|[cm]?[jt]s)$/;

export function oldWiring({ view }: Examination, settingsFiles: string[]): Finding[] {
  const scripts = settingsFiles.flatMap((file) => scriptsOf(view, file).map(({ script }) => script));
  const inFolders = FOLDERS.flatMap((dir) => filesUnder(view, dir, TEXT_FILE));
  const files = [...settingsFiles, ...ROOT_FILES, ...scripts.filter((path) => TEXT_FILE.test(path)), ...inFolders];
  const categories = OPENCODE_CONFIGS.filter((file) => 'categories' in settingsOf(view, file)).map((file) =>
    notice(
      '"categories" is dead here: it belongs to a plugin, and OpenCode silently ignores it.',
      `Delete it. The routing pack has categories: \`${HARNESS} delegate --category <name>\`.`,
      { file },
    ),
  );
  return [...deadWiring(view, [...new Set(files.map(view.realPath))]), ...categories];
}
