// Projects set up by harness17/cross-agent-harness or jaejeonglee/claude-orchestration-template. Nothing of theirs is
// changed: each leftover is reported until the user has dealt with it.
import { AGREEMENT_FILE, HARNESS, HARNESS_DIR, NOTES_DIR, PROTOCOL_FILE, SPECS_DIR } from '../base/layout.ts';
import { importsOf } from '../clients/instructions.ts';
import { deadWiring } from '../doctor/dead-wiring.ts';
import { type Finding, INSTALLER, notice, summaryLine } from '../doctor/finding.ts';
import type { ProjectView, Wanted } from '../plan/wanted.ts';
import type { Setup } from './pack.ts';

type Project = Pick<Setup, 'config' | 'view'>;

const TAKE_OURS = `To take ours, after a backup: ${INSTALLER} --take-new`;
const SETTINGS = '.claude/settings.json';
const skill = (name: string): string => `.claude/skills/${name}/SKILL.md`;

const CODEX_DEV = skill('codex-dev');
const REVIEW_SCRIPT = 'scripts/invoke-claude-review.ps1';
const API_SCRIPTS = ['.claude/scripts/call-codex.sh', '.claude/scripts/call-gemini.sh'];
const OLD_TASK = '.claude/CURRENT_TASK.md';
const OLD_SPECS = '.claude/docs/specs';
const OLD_NOTES = [OLD_TASK, '.claude/PROGRESS.md', '.claude/docs/architecture.md', '.claude/docs/conventions.md'];

const newNote = (path: string): string => `${NOTES_DIR}/${path.split('/').at(-1)}`;

/** Our notes start as copies of the template's, which sit under .claude, where an agent cannot write unasked. */
export function withAdoptedNotes(files: Wanted[], { view }: Project): Wanted[] {
  if (!hasOrchestrationTemplate(view)) return files;
  return files.map((file) => {
    const old = OLD_NOTES.find((path) => newNote(path) === file.path);
    const text = old && view.read(old);
    return file.kind === 'seed' && text?.trim() ? { ...file, text: text.endsWith('\n') ? text : `${text}\n` } : file;
  });
}

/** What an older kit left that is now doubled or in the way. */
export function leftovers(setup: Project): Finding[] {
  return [...crossAgentHarness(setup), ...orchestrationTemplate(setup)];
}

/** `takesOurs` says that this run replaces files under our names, so that advice to do so would come too late. */
export function adoptionNotices(setup: Project, takesOurs = false): string[] {
  const found = leftovers(setup).filter(({ fix }) => !(takesOurs && fix.startsWith(TAKE_OURS)));
  if (found.length === 0) return [];
  const dead = deadWiring(setup.view, ['.mcp.json', SETTINGS]);
  return [...found, ...dead].map(summaryLine);
}

/** Each rule, skill and agent of ours names the harness's folder. */
function isForeign(view: ProjectView, path: string): boolean {
  return view.read(path)?.includes(HARNESS_DIR) === false;
}

function underOurNames(view: ProjectView, kit: string, paths: string[]): Finding[] {
  const theirs = paths.filter((path) => isForeign(view, path));
  if (theirs.length === 0) return [];
  return [
    notice(
      `This project was set up by ${kit}. Its files under our names are kept, so agents follow them and not ours.`,
      `${TAKE_OURS} ${theirs.join(',')}`,
    ),
  ];
}

function ifAny(paths: string[], message: string, fix: string): Finding[] {
  return paths.length > 0 ? [notice(`${paths.join(', ')}: ${message}`, fix)] : [];
}

function crossAgentHarness({ view, config }: Project): Finding[] {
  const hasItsRules = !config.templates && isForeign(view, AGREEMENT_FILE);
  const hasItsSkill = isForeign(view, CODEX_DEV);
  const importsRules = importsOf(view, 'CLAUDE.md').includes(PROTOCOL_FILE);
  if (!hasItsRules && !hasItsSkill && !importsRules && !view.exists(REVIEW_SCRIPT)) return [];
  const names = [
    AGREEMENT_FILE,
    PROTOCOL_FILE,
    ...(config.agents.includes('claude')
      ? ['codex-handoff', 'cross-review', ...(config.packs.includes('routing') ? ['codex-dev'] : [])].map(skill)
      : []),
    ...(config.agents.some((id) => id !== 'claude') ? ['.agents/skills/implement-task/SKILL.md'] : []),
  ];
  return [
    ...underOurNames(view, 'cross-agent-harness', names),
    ...ifAny(
      importsRules ? ['CLAUDE.md'] : [],
      'Its imports of .claude/rules/ are doubled: Claude Code loads that folder itself, and our protocol only when needed.',
      'Delete those `@` lines.',
    ),
    ...ifAny(
      hasItsSkill ? [CODEX_DEV] : [],
      'This skill is dead: it needs `codex mcp-server`, which Codex no longer has.',
      'Delete its folder. The routing pack has a codex-dev that works.',
    ),
    ...ifAny(
      [REVIEW_SCRIPT].filter(view.exists),
      'This script is now doubled, and the gate does not count its reviews.',
      `Delete it, and run \`${HARNESS} review\`.`,
    ),
  ];
}

function hasOrchestrationTemplate(view: ProjectView): boolean {
  return [OLD_TASK, ...API_SCRIPTS].some((path) => view.exists(path));
}

function orchestrationTemplate({ view, config }: Project): Finding[] {
  if (!hasOrchestrationTemplate(view)) return [];
  const settings = view.read(SETTINGS) ?? '';
  const inSettings = (pattern: RegExp, message: string, fix: string): Finding[] =>
    pattern.test(settings) ? [notice(message, fix, { file: SETTINGS })] : [];
  const broadRules = inSettings(
    /"Read\(\.\/\*\*\/\*secret\*\)"/,
    'The deny rules `Read(./**/*secret*)` and `Read(./**/credentials*)` double ours, and also hide source files such as secretManager.ts.',
    'Delete those two.',
  );
  if (!config.packs.includes('team')) return broadRules;

  const agents = ['codex-reasoner', 'gemini-researcher'].map((name) => `.claude/agents/${name}.md`);
  const skills = ['new-spec', 'update-task', 'add-rule', 'update-architecture'].map(skill);
  const notes = OLD_NOTES.filter((path) => view.exists(path));
  const scripts = API_SCRIPTS.filter((path) => view.exists(path));
  const drafts = view.list(OLD_SPECS).filter((name) => name.endsWith('.md'));
  return [
    ...underOurNames(
      view,
      'claude-orchestration-template',
      config.agents.includes('claude') ? [...agents, ...skills] : [],
    ),
    ...ifAny(
      notes,
      `Kept, and now doubled: our notes in ${NOTES_DIR}/ start as copies of these, and are not git-ignored as .claude is.`,
      'Read them before you commit, point CLAUDE.md at them, and delete the old ones.',
    ),
    ...ifAny(
      drafts.map((name) => `${OLD_SPECS}/${name}`),
      'Kept, but only specs in our folder can be confirmed.',
      `Move those still open to ${SPECS_DIR}/.`,
    ),
    ...ifAny(
      scripts,
      `Doubled by \`${HARNESS} delegate\`, which needs no API key.`,
      'Delete them once you have our agents.',
    ),
    ...inSettings(
      /cat \.claude\/CURRENT_TASK\.md/,
      'The SessionStart hook that prints .claude/CURRENT_TASK.md is doubled by our briefing.',
      'Delete that hook.',
    ),
    ...inSettings(
      /"prompt": *"(?:[^"\\]|\\.)*CURRENT_TASK/,
      'The prompt hook under Stop is doubled by our stop check, and costs a model call at every stop.',
      'Delete that hook.',
    ),
    ...broadRules,
  ];
}
