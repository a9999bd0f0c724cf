// Which instruction file carries the working agreement, so that each client loads it exactly once.
import { posix } from 'node:path';
import { parse } from 'jsonc-parser';
import { AGREEMENT_FILE } from '../base/layout.ts';
import { withoutBlock } from '../formats/block.ts';
import type { Setup } from '../packs/pack.ts';
import type { ProjectView, Wanted } from '../plan/wanted.ts';

export const AGENTS_MD = 'AGENTS.md';
const GEMINI_MD = 'GEMINI.md';
export const GEMINI_SETTINGS = '.gemini/settings.json';
const CLAUDE_FILES = ['CLAUDE.md', '.claude/CLAUDE.md'];

/** Codex reads no further into AGENTS.md than this. */
export const CODEX_INSTRUCTION_BYTES = 32_768;

/** A personal install cannot add to a file that the team shares. */
export function isWritable({ config, view }: Setup, path: string): boolean {
  return !config.local || view.tracked([view.realPath(path)]).length === 0;
}

/** Whether AGENTS.md gets our block. */
export function usesAgentsMd(setup: Setup): boolean {
  return setup.config.agents.some((id) => id === 'codex' || id === 'opencode') && isWritable(setup, AGENTS_MD);
}

/** The file that brings Gemini CLI the agreement. */
export function geminiInstructionFile(setup: Setup): string {
  const settings = parse(setup.view.read(GEMINI_SETTINGS) ?? '');
  const named = [settings?.context?.fileName ?? settings?.contextFileName].flat();
  const names: string[] = named.filter((name) => typeof name === 'string' && /^[\w.-]+\.md$/i.test(name));
  const own = names.length === 0 || names.includes(GEMINI_MD) ? GEMINI_MD : (names[0] as string);
  return names.includes(AGENTS_MD) || (usesAgentsMd(setup) && loads(setup.view, own, AGENTS_MD)) ? AGENTS_MD : own;
}

/** The files whose block holds the whole agreement. */
export function agreementCarriers(setup: Setup): string[] {
  const gemini = setup.config.agents.includes('gemini') ? [geminiInstructionFile(setup)] : [];
  return [...(usesAgentsMd(setup) ? [AGENTS_MD] : []), ...gemini.filter((path) => isWritable(setup, path))];
}

export function hasOwnText(view: ProjectView, path: string): boolean {
  return withoutBlock(view.read(path) ?? '').trim() !== '';
}

/** The file that a link leads to. Git on Windows checks a link out as a file that holds its target's name. */
function linkTarget(view: ProjectView, path: string): string {
  const text = view.read(path) ?? '';
  return /^[\w./-]+\.md$/.test(text) ? posix.join(posix.dirname(path), text) : view.realPath(path);
}

export function isSameFile(view: ProjectView, first: string, second: string): boolean {
  return linkTarget(view, first) === linkTarget(view, second);
}

/** The files that `path` imports with `@`, outside code and comments. */
export function importsOf(view: ProjectView, path: string): string[] {
  const prose = (view.read(path) ?? '').replace(/```[\s\S]*?```|`[^`\n]*`|<!--[\s\S]*?-->/g, '');
  return [...prose.matchAll(/(?<!\S)@(\S+\.md)\b/g)].map(([, file = '']) => posix.join(posix.dirname(path), file));
}

/** Whether loading `path` also loads `target`, through a link or an import. */
export function loads(view: ProjectView, path: string, target: string): boolean {
  const isTarget = (file: string): boolean => view.realPath(file) === view.realPath(target);
  return isSameFile(view, path, target) || importsOf(view, path).some(isTarget);
}

/** The project's instruction files for Claude Code. With none, or only comments in them, it reads AGENTS.md by itself. */
export function claudeInstructionFiles(view: ProjectView): string[] {
  return CLAUDE_FILES.filter((path) =>
    view
      .read(path)
      ?.replace(/<!--[\s\S]*?-->/g, '')
      .trim(),
  );
}

export function markdownBlock(view: ProjectView, path: string, text: string): Wanted & { kind: 'block' } {
  const isLinkStandIn = linkTarget(view, path) !== view.realPath(path);
  return { kind: 'block', path: isLinkStandIn ? linkTarget(view, path) : path, comment: 'html', text };
}

/** The agreement for a client that loads neither `.claude/rules` nor path-scoped checklists. */
export function standaloneAgreement({ render }: Setup): string {
  return render(AGENTS_MD, { agreement: render(AGREEMENT_FILE) });
}

/** The agreement in AGENTS.md, or in a file that Codex reads in its place. */
export function agentsMdBlock(setup: Setup, path: string = AGENTS_MD): Wanted {
  return { ...markdownBlock(setup.view, path, standaloneAgreement(setup)), withinBytes: CODEX_INSTRUCTION_BYTES };
}
