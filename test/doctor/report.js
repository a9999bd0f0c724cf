import { cpSync } from 'node:fs';
import { folder, installer, readJson, write } from '../support/project.js';

/** `doctor --json`, with each finding also as one line of text. */
export function doctor(dir, env = {}) {
  const { code, stdout, output } = installer(dir, ['doctor', '--json'], { env });
  if (code === 2) throw new Error(output);
  const report = JSON.parse(stdout);
  const lines = (level) =>
    report.findings
      .filter((finding) => finding.level === level)
      .map(({ file = '', line = '', message, fix }) => `${file}:${line} ${message} ${fix}`)
      .join('\n');
  return { ...report, code, errors: lines('error'), notices: lines('notice') };
}

/** A copy of a project with these files written, which is quicker than a new install. */
export function copyOf(source, files = {}) {
  const dir = folder();
  cpSync(source, dir, { recursive: true });
  write(dir, files);
  return dir;
}

export function editJson(dir, path, edit) {
  const value = readJson(dir, path);
  edit(value);
  write(dir, { [path]: value });
}
