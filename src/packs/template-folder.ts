import { isUtf8 } from 'node:buffer';
import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { Refusal } from '../base/refusal.ts';
import { plainText, readBytes } from '../base/text-file.ts';
import { projectPath } from '../runtime/project.ts';

const MAX_TEMPLATES = 2000;
const MAX_DEPTH = 16;
const MAX_TEMPLATE_BYTES = 1024 * 1024;

const SYSTEM_FILE = /^(?:\.DS_Store|Thumbs\.db|desktop\.ini|\.gitkeep)$/;
/** A folder that is a repository of its own has these, and they describe the folder. */
const ABOUT_THE_FOLDER = /^(?:README|LICEN[CS]E)(?:\.md|\.txt)?$/i;

export interface TemplateFile {
  /** From the templates folder, with forward slashes. */
  name: string;
  source: string;
}

/** The text files in a team's templates folder, sorted by name. `dir` is as the config has it. */
export function readTemplateFolder(root: string, dir: string): TemplateFile[] {
  if (!statSync(resolve(root, dir), { throwIfNoEntry: false })?.isDirectory()) {
    throw new Refusal(`The templates folder ${dir} does not exist. Restore it, or pass another with --templates.`);
  }
  const top = realpathSync(resolve(root, dir));
  if (projectPath(top, realpathSync(root)) !== undefined) {
    throw new Refusal(
      `The templates folder ${dir} holds the project itself. Give the templates a folder of their own.`,
    );
  }
  const files: TemplateFile[] = [];

  function add(name: string): void {
    const path = join(top, name);
    if (!existsSync(path) || projectPath(top, realpathSync(path)) === undefined) {
      throw new Refusal(`${dir}/${name} is a link that leaves the templates folder. Put a copy of the file there.`);
    }
    if (files.length >= MAX_TEMPLATES || name.split('/').length > MAX_DEPTH) {
      throw new Refusal(`${dir} holds over ${MAX_TEMPLATES} files or ${MAX_DEPTH} levels. Keep only templates in it.`);
    }
    if (statSync(path).isDirectory()) {
      for (const child of namesIn(path)) add(`${name}/${child}`);
      return;
    }
    const bytes = readBytes(path, MAX_TEMPLATE_BYTES) as Buffer;
    if (!isUtf8(bytes) || bytes.includes(0)) {
      throw new Refusal(`${dir}/${name} is not UTF-8 text. Save it as UTF-8, or move it out of the templates folder.`);
    }
    files.push({ name, source: plainText(bytes.toString()) });
  }

  for (const name of namesIn(top)) {
    if (!ABOUT_THE_FOLDER.test(name) && !(name === '.git' && isGitStore(join(top, name)))) add(name);
  }
  return files;
}

function namesIn(dir: string): string[] {
  return readdirSync(dir)
    .filter((name) => !SYSTEM_FILE.test(name))
    .sort();
}

/** In a submodule `.git` is a file. */
function isGitStore(path: string): boolean {
  return statSync(path).isFile() || existsSync(join(path, 'HEAD'));
}
