import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { benchCommands } from './commands.mjs';
import { benchHooks } from './hooks.mjs';
import { benchInstaller } from './installer.mjs';
import { commit, harness, INSTALLER, node, project, SIZES, write } from './projects.mjs';

/** A working day: every pack, a secret file, saved lessons, an open handoff and an uncommitted edit. */
function livedIn(dir, { logBytes, lessons, packages }) {
  node(dir, [INSTALLER, '--yes', '--with', 'routing,workflows,hud']);
  const scope = packages > 0 ? 'packages/p0/src' : 'src';
  write(dir, {
    '.env': 'PORT=3000\nAPI_KEY=sk-made-up-4f9a1c7e2b8d6a30\n',
    '.claude/rules/project-collaboration-profile.md': '```sh verify\nexit 0\n```\n',
  });
  for (let index = 0; index < lessons; index++) {
    const lesson = `---\ntriggers: ["topic${index}", "area ${index}"]\n---\n\n${'Check the cache key first. '.repeat(20)}\n`;
    write(dir, { [`.agent-harness/lessons/lesson-${index}.md`]: lesson });
  }
  const note = '\nA line that someone wrote by hand.';
  appendFileSync(join(dir, 'CLAUDE_CODE_HANDOFF.md'), note.repeat(logBytes / note.length));
  commit(dir);
  harness(dir, [
    'handoff',
    'new',
    '--title',
    'Round totals',
    '--to',
    'claude',
    '--scope',
    `${scope}/**`,
    '--done',
    'Totals round',
  ]);
  const editedFile = `${scope}/d0/f0.ts`;
  write(dir, { [editedFile]: 'export const value = 1;\n' });
  return editedFile;
}

const chosen = (names) => {
  const named = names.filter((name) => process.argv.includes(name));
  return named.length > 0 ? named : names;
};
const suites = chosen(['installer', 'hooks', 'runtime']);

for (const size of chosen(Object.keys(SIZES)).map((name) => SIZES[name])) {
  const dir = project(size);
  if (suites.includes('installer')) benchInstaller(dir, size);
  const editedFile = livedIn(dir, size);
  if (suites.includes('hooks')) benchHooks(dir, size, editedFile);
  if (suites.includes('runtime')) benchCommands(dir, size);
}
