import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { HARNESS, LOG_FILE } from '../../base/layout.ts';
import type { ClientId } from '../../base/names.ts';
import type { Reply, ToolCall } from '../hooks/event.ts';
import { projectPath } from '../project.ts';
import { findRoot } from '../root.ts';
import { markGateStale } from './gate-state.ts';
import type { Handoff } from './handoff.ts';
import { openHandoffs } from './log.ts';
import { ownHandoffs } from './ownership.ts';
import { boundsMatcher, type ChangedFile, isBookkeeping, outsideBounds } from './scope.ts';
import { listed } from './wording.ts';

type EditCall = Pick<Extract<ToolCall, { kind: 'edit' }>, 'written' | 'deleted'>;

/** Where a write would land once links are followed, although the file and its folders may not exist yet. */
function realPath(path: string): string {
  if (existsSync(path)) return realpathSync.native(path);
  return dirname(path) === path ? path : join(realPath(dirname(path)), basename(path));
}

/** Each file answers to the checkout that holds it, which for a linked worktree need not be the session's. */
function filesByCheckout({ written, deleted }: EditCall): Map<string, ChangedFile[]> {
  const checkouts = new Map<string, ChangedFile[]>();
  const add = (absolute: string, status: ChangedFile['status']): void => {
    const root = findRoot(dirname(absolute));
    const path = root && projectPath(root, absolute);
    if (root && path && !isBookkeeping(path)) checkouts.set(root, [...(checkouts.get(root) ?? []), { path, status }]);
  };
  for (const path of written) if (basename(path) !== LOG_FILE) add(realPath(path), 'modified');
  // Deleting a link leaves its target alone.
  for (const path of deleted) add(join(realPath(dirname(path)), basename(path)), 'deleted');
  return checkouts;
}

function outsideAll(files: ChangedFile[], handoffs: Handoff[]): string[] {
  return outsideBounds(files, handoffs).map(({ path }) => path);
}

function refusal(paths: string[], binding: Handoff[]): string {
  const bounds = binding.slice(0, 3).map(({ id, scope, forbid }) => {
    return `Handoff ${id} allows ${listed(scope) || 'nothing'}${forbid[0] ? ` and forbids ${listed(forbid)}` : ''}.`;
  });
  return [
    `Outside the scope of your handoff: ${listed(paths)}.`,
    ...bounds,
    `If the work needs this edit, change Scope or Forbid in ${LOG_FILE} and say why with \`${HARNESS} handoff note\`;`,
    'the user will see that it was widened. Do not make the edit through the shell: the gate checks the real diff.',
  ].join(' ');
}

function overlapWarning(files: ChangedFile[], handoffs: Handoff[]): Reply | undefined {
  const warnings = handoffs.flatMap((handoff) => {
    const paths = listed(files.filter(boundsMatcher(handoff)).map(({ path }) => path));
    return paths
      ? `Overlap: ${paths} is in the scope of handoff ${handoff.id}, which ${handoff.to} is working on.`
      : [];
  });
  const consequence = 'You are now an implementer too, so your approval will not count for it.';
  return warnings.length > 0 ? { context: [...warnings, consequence].join(' ') } : undefined;
}

/** Makes the agent an implementer of each handoff whose scope it has entered, and says so. */
async function signUp(
  root: string,
  files: ChangedFile[],
  open: Handoff[],
  client: ClientId,
): Promise<Reply | undefined> {
  const isEntered = (handoff: Handoff): boolean =>
    !handoff.implementers.includes(client) && files.some(boundsMatcher(handoff));
  const entered = ownHandoffs(root, open.filter(isEntered));
  if (entered.length === 0) return undefined;
  const { addImplementer } = await import('./handoff-edits.ts');
  for (const { id } of entered) addImplementer({ root }, id, client);
  return overlapWarning(files, entered);
}

async function checkFiles(root: string, files: ChangedFile[], client: ClientId): Promise<Reply | undefined> {
  const open = openHandoffs(root);
  const named = open.filter(({ to }) => to === client);
  // Whose handoff it is may cost a git call, which an edit within the scope does without.
  const binding = named.every((handoff) => files.every(boundsMatcher(handoff))) ? [] : ownHandoffs(root, named);
  const strays = binding.length > 0 ? outsideAll(files, binding) : [];
  return strays.length > 0 ? { deny: refusal(strays, binding) } : signUp(root, files, open, client);
}

/** Refuses an edit outside the agent's own handoffs, and signs up one that edits inside another agent's. */
export async function beforeEdit(call: EditCall, client: ClientId): Promise<Reply | undefined> {
  let reply: Reply | undefined;
  for (const [root, files] of filesByCheckout(call)) {
    reply = (await checkFiles(root, files, client)) ?? reply;
    if (reply?.deny) break;
  }
  return reply;
}

/**
 * An agent that no handoff names is free outside them, and its files are noted so that the gate spares them. A file
 * stops being spared once a named agent has changed it too.
 */
async function noteOutsideEdits(root: string, files: ChangedFile[], open: Handoff[], client: ClientId): Promise<void> {
  if (open.every((handoff) => files.every(boundsMatcher(handoff)))) return;
  const own = ownHandoffs(root, open);
  const paths = new Set(outsideAll(files, own));
  const isNamed = own.some(({ to }) => to === client);
  const update = (noted: string[]): string[] =>
    isNamed ? noted.filter((path) => !paths.has(path)) : [...new Set([...noted, ...paths])];
  for (const { id, othersEdits } of own) {
    if (update(othersEdits).length === othersEdits.length) continue;
    (await import('./handoff-edits.ts')).updateOthersEdits(root, id, update);
  }
}

export async function afterEdit(call: EditCall, client: ClientId): Promise<Reply | undefined> {
  let reply: Reply | undefined;
  for (const [root, files] of filesByCheckout(call)) {
    markGateStale(root);
    const open = openHandoffs(root);
    await noteOutsideEdits(root, files, open, client);
    // Gemini CLI drops the context that a hook gives before a call, so it hears of an overlap here.
    if (client !== 'gemini') continue;
    reply ??= overlapWarning(
      files,
      open.filter(({ to, implementers }) => to !== client && implementers.includes(client)),
    );
  }
  return reply;
}

/** An edit through the shell cannot be refused beforehand, but it has the same consequences. */
export async function afterShellEdits(written: string[], client: ClientId): Promise<Reply | undefined> {
  let reply: Reply | undefined;
  for (const [root, files] of filesByCheckout({ written, deleted: [] })) {
    markGateStale(root);
    const open = openHandoffs(root);
    await noteOutsideEdits(root, files, open, client);
    reply = (await signUp(root, files, open, client)) ?? reply;
  }
  return reply;
}
