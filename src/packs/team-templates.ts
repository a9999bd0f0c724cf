import { AGREEMENT_FILE, CONFIG_FILE, LOCAL_DIR, LOCK_FILE } from '../base/layout.ts';
import { Refusal } from '../base/refusal.ts';
import { AGENTS_MD, hasOwnText } from '../clients/instructions.ts';
import { inFile } from '../plan/plan.ts';
import type { ProjectView, Wanted } from '../plan/wanted.ts';
import type { Setup } from './pack.ts';
import { withTeamEntries, withTeamTables } from './template-entries.ts';
import { readTemplateFolder, type TemplateFile } from './template-folder.ts';
import { renderTeamTemplate } from './template-text.ts';

const SUFFIX = '.hbs';
const CLAUDE_MD = 'CLAUDE.md';
const SKILL_DIRS = ['.agents/skills/', '.claude/skills/'];

/** Files that users write in too. They are shared even where this install wants nothing of its own in them. */
const SHARED: [RegExp, (path: string) => Wanted][] = [
  [/(?:^|\/)(?:CLAUDE|AGENTS|GEMINI)\.md$/, (path) => ({ kind: 'block', path, text: '', comment: 'html' })],
  [/(?:^|\/)\.(?:\w+ignore|gitattributes)$/, (path) => ({ kind: 'block', path, text: '', comment: 'hash' })],
  [/^\.codex\/config\.toml$/, (path) => ({ kind: 'toml', path, tables: [] })],
  [/^(?:\.claude\/settings|\.codex\/hooks|\.mcp)\.json$/, (path) => ({ kind: 'entries', path, entries: [] })],
  [
    /^(?:(?:\.gemini|\.vscode)\/settings\.json|opencode\.jsonc?)$/,
    (path) => ({ kind: 'entries', path, entries: [], comments: true }),
  ],
];

/** `files` with the team's templates laid over them. A template that renders to nothing leaves its file out. */
export function withTeamTemplates(files: Wanted[], setup: Setup, variables: object): Wanted[] {
  const { config, view } = setup;
  const all = readTemplateFolder(view.root, config.templates);
  const textOf = ({ name, source }: TemplateFile, ours: string): string =>
    name.endsWith(SUFFIX)
      ? renderTeamTemplate(source, { ...variables, builtIn: ours.trimEnd() }, pathOf(name))
      : source;
  const pathOf = (name: string): string => `${config.templates}/${name}`;
  const agreement = all.find(({ name }) => targetOf(name) === AGREEMENT_FILE);
  const templates = all.filter((template) => template !== agreement);
  const ourAgreement = setup.render(AGREEMENT_FILE);
  const base = agreement ? files.map((file) => swapped(file, ourAgreement, textOf(agreement, ourAgreement))) : files;
  const targets = templates.map(({ name }) => targetOf(name));
  const skillDirs = SKILL_DIRS.filter((dir) => files.some(({ path }) => path.startsWith(dir)));
  // Keyed by where links lead, so that a template for CLAUDE.md meets our block in the AGENTS.md that it links to.
  const builtIn = new Map(base.map((file) => [view.realPath(file.path), file]));
  const result = new Map(builtIn);

  for (const [index, template] of templates.entries()) {
    const file = pathOf(template.name);
    const target = targets[index] as string;
    if (targets.indexOf(target) !== index) throw new Refusal(`${file} and ${target} are one file. Delete either.`);
    checkTarget(target, file, config.templates);
    const copies = skillCopies(target, skillDirs).filter((copy) => copy === target || !targets.includes(copy));
    for (const path of copies) {
      const realPath = view.realPath(path);
      checkTarget(realPath, file, config.templates);
      const ours = builtIn.get(realPath) ?? blankFile(path);
      const text = textOf(template, 'text' in ours ? ours.text : '');
      const laid = laidOver(ours, path === CLAUDE_MD && hidesAgentsMd(view) ? `@${AGENTS_MD}\n\n${text}` : text, file);
      if (text.trim()) result.set(realPath, laid);
      else if ('text' in ours) result.delete(realPath);
    }
  }
  return [...result.values()];
}

function targetOf(name: string): string {
  return name.endsWith(SUFFIX) ? name.slice(0, -SUFFIX.length) : name;
}

/** The working agreement is part of each client's instructions, so the team's takes its place in all of them. */
function swapped(file: Wanted, ours: string, theirs: string): Wanted {
  const swap = (text: string): string => text.replace(ours.trim(), () => theirs.trim());
  if (file.kind === 'managed' || file.kind === 'block') return { ...file, text: swap(file.text) };
  if (file.kind !== 'toml') return file;
  const tables = file.tables.map(({ table, values }) => {
    const text = values.developer_instructions;
    return { table, values: typeof text === 'string' ? { ...values, developer_instructions: swap(text) } : values };
  });
  return { ...file, tables };
}

/** Claude Code reads the project's AGENTS.md only while there is no CLAUDE.md, so one that we create must import it. */
function hidesAgentsMd(view: ProjectView): boolean {
  return hasOwnText(view, AGENTS_MD) && !hasOwnText(view, CLAUDE_MD);
}

/** No one skills folder serves every client, so a skill goes to each folder that ours go to. */
function skillCopies(path: string, skillDirs: string[]): string[] {
  const given = SKILL_DIRS.find((dir) => path.startsWith(dir));
  return given && skillDirs.length > 0 ? skillDirs.map((dir) => dir + path.slice(given.length)) : [path];
}

function checkTarget(path: string, file: string, templatesDir: string): void {
  // Windows ignores letter case and final dots or spaces, splits at backslashes, and knows .git as git~1.
  const parts = path
    .toLowerCase()
    .split(/[\\/]/)
    .map((part) => part.replace(/[. ]+$/, ''));
  const plain = parts.join('/');
  const isWithin = (dir: string): boolean => `${plain}/`.startsWith(`${dir.toLowerCase()}/`);
  const refuse = (cause: string): never => {
    throw new Refusal(`${file} would write ${path}, ${cause}. Rename or delete the template.`);
  };
  if (parts.includes('') || /[\\:]/.test(path)) refuse('which is not a path inside the project on every system');
  if (parts.includes('.git') || parts.includes('git~1')) refuse("which is git's own");
  if ([CONFIG_FILE, LOCK_FILE, LOCAL_DIR].some(isWithin) || /^\.agent-harness(?:\/[^/]+\.cjs)?$/.test(plain)) {
    refuse('which the harness needs for itself');
  }
  if (isWithin(templatesDir)) refuse('which is inside the templates folder');
}

function blankFile(path: string): Wanted {
  return SHARED.find(([pattern]) => pattern.test(path))?.[1](path) ?? { kind: 'managed', path, text: '' };
}

function laidOver(ours: Wanted, text: string, file: string): Wanted {
  if (ours.kind === 'generated') {
    throw new Refusal(`${file} would write ${ours.path}, which the harness needs for itself. Delete the template.`);
  }
  if (ours.kind === 'entries') {
    return { ...ours, entries: inFile(file, () => withTeamEntries(ours.entries, text.trim() ? text : '{}')) };
  }
  if (ours.kind === 'toml') return { ...ours, tables: inFile(file, () => withTeamTables(ours.tables, text)) };
  return { ...ours, text: text.endsWith('\n') ? text : `${text}\n` };
}
