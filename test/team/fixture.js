import { cpSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { CHECKOUT, folder, hook, installed, write } from '../support/project.js';

export const TASK = '.agent-harness/notes/CURRENT_TASK.md';
export const PROFILE = '.claude/rules/project-collaboration-profile.md';

let original;

/** A copy of one installed project whose verify passes, with these files added. */
export function project(files = {}) {
  original ??= installed(
    {
      '.gitignore': 'node_modules\ndist\n',
      'package.json': { name: 'shop', type: 'module' },
      'src/cart.js': 'export const total = 1;\n',
      [PROFILE]: '# Profile\n\n```sh verify\nnode --version\n```\n',
    },
    ['--agents', 'claude,codex,gemini,opencode'],
  );
  const dir = folder();
  cpSync(original, dir, { recursive: true });
  write(dir, files);
  return dir;
}

/** A project that has the real ESLint, Prettier and Biome installed. */
export function projectWithTools(files) {
  const dir = project(files);
  symlinkSync(join(CHECKOUT, 'node_modules'), join(dir, 'node_modules'), 'junction');
  return dir;
}

export const eslintConfig = (rules) => `export default [{ rules: ${JSON.stringify(rules)} }];\n`;

export const contextOf = ({ reply }) => reply.hookSpecificOutput?.additionalContext ?? '';

export const start = (dir, source = 'startup', options = {}) =>
  hook(dir, 'claude', { hook_event_name: 'SessionStart', source }, options);

/** Writes a file and reports it, as Claude Code's Write tool does. */
export function edit(dir, path, content, options = {}) {
  write(dir, { [path]: content });
  const tool_input = { file_path: join(dir, path), content: String(content) };
  return hook(dir, 'claude', { hook_event_name: 'PostToolUse', tool_name: 'Write', tool_input }, options);
}
