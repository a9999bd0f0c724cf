// Which instruction file carries the working agreement, so that each client loads it exactly once.
import { posix } from 'node:path';
import type { Setup } from '../packs/pack.ts';
import type { ProjectView, Wanted } from '../plan/wanted.ts';

export const AGENTS_MD = 'AGENTS.md';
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
  return isSameFile(view, path, target) || importsOf(view, path).includes(target);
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
  return render(AGENTS_MD, { agreement: render('.claude/rules/cross-agent-harness.md') });
}

export function agentsMdBlock(setup: Setup): Wanted[] {
  if (!usesAgentsMd(setup)) return [];
  return [
    { ...markdownBlock(setup.view, AGENTS_MD, standaloneAgreement(setup)), withinBytes: CODEX_INSTRUCTION_BYTES },
  ];
}
