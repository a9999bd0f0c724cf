import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { nulSeparated, tryGit } from '../../base/git.ts';
import { globMatcher } from '../../base/globs.ts';
import { HARNESS, NOTES_DIR } from '../../base/layout.ts';
import { Refusal } from '../../base/refusal.ts';
import { listed } from '../contract/wording.ts';
import type { Project } from '../project.ts';
import { taskTime } from './current-task.ts';
import { markBlocked, openConversation, recordedEdits } from './edit-record.ts';
import { TASK_FILE } from './layout.ts';

const PROSE = /\.(?:mdx?|markdown|rst|adoc|txt)$|(?:^|\/)(?:README|LICENSE|CHANGELOG)$/i;
const BUILD_TEXT = /(?:requirements[^/]*|CMakeLists)\.txt$/i;
const MAX_NAMED = 5;

function isDoc(path: string): boolean {
  return PROSE.test(path) && !BUILD_TEXT.test(path);
}

function isSource(path: string): boolean {
  return !isDoc(path) && !path.endsWith('.log');
}

/** Leaves out what git ignores, and scratch files that the conversation made and removed again. */
function lasting(root: string, paths: string[]): string[] {
  const named = (args: string[], input?: string): Set<string> => new Set(nulSeparated(tryGit(root, args, { input })));
  const ignored = named(['check-ignore', '-z', '--stdin'], paths.join('\0'));
  const kept = paths.filter((path) => !ignored.has(path));
  const gone = new Set(kept.filter((path) => !existsSync(join(root, path))));
  if (gone.size === 0) return kept;
  // A path that is not there may also be a pattern that the shell was given.
  const changed = [...named(['diff', 'HEAD', '-z', '--name-only', '--relative', '--no-renames'])];
  return kept.filter((path) => !gone.has(path) || changed.some(globMatcher([path])));
}

/** Where verify cannot pass, for want of a fence, a repository or a readable log, it is not asked for. */
async function needsVerify(project: Project): Promise<boolean> {
  const { readFences } = await import('../contract/profile.ts');
  const { verifyPassed } = await import('../contract/evidence.ts');
  try {
    return readFences(project.root).length > 0 && !verifyPassed(project);
  } catch (error) {
    if (error instanceof Refusal) return false;
    throw error;
  }
}

/** What the agent should do before it stops; undefined where it may stop. It answers once in a conversation. */
export async function stopCheck(project: Project, session: string): Promise<string | undefined> {
  const { root } = project;
  const edits = recordedEdits(root, session);
  if (!edits.some(isSource)) return undefined;
  const conversation = openConversation(root, session);
  if (conversation.blocked) return undefined;
  const sources = lasting(root, edits.filter(isSource));
  if (sources.length === 0) return undefined;

  const taskIsStale = !edits.includes(TASK_FILE) && taskTime(root) <= conversation.taskTime;
  const verifyIsStale = await needsVerify(project);
  if (!taskIsStale && !verifyIsStale) return undefined;
  markBlocked(root, session);

  const editedDocs = edits.some((path) => path !== TASK_FILE && isDoc(path));
  return [
    `agent-harness: you edited ${listed(sources, MAX_NAMED)}. Before you stop:`,
    `- ${editedDocs ? 'Check that the docs cover the whole change' : 'No docs changed. If behaviour or structure did, update them'}, ${NOTES_DIR}/architecture.md included.`,
    verifyIsStale && `- Verify has not passed on this content. Run \`${HARNESS} verify\` after your last edit.`,
    taskIsStale && `- The current task was not updated. Write the state and the next step in ${TASK_FILE}.`,
    'This check blocks only once. If you leave a step undone, tell the user why.',
  ]
    .filter(Boolean)
    .join('\n');
}
