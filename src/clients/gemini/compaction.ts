// Gemini CLI has no event for a compaction: PreCompress fires before every request, and SessionStart does not fire
// again. But it appends the compacted history to the transcript, with a fixed reply to the summary.
import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { readSessionState, writeSessionState } from '../../runtime/session-state.ts';

const REPLY_TO_SUMMARY = '"Got it. Thanks for the additional context!"';
const MAX_READ_BYTES = 8 * 1024 * 1024;
/** Reading this much again costs less than saving the place after each call. */
const SAVE_AFTER_BYTES = 256 * 1024;

/** Whether the conversation was compacted since this was last true. */
export function wasCompacted(root: string, session: string, transcript: string): boolean {
  const size = transcript ? (statSync(transcript, { throwIfNoEntry: false })?.size ?? 0) : 0;
  const { seen = 0 } = readSessionState<{ seen: number }>(root, session, 'transcript') ?? {};
  const added = Buffer.allocUnsafe(Math.min(seen > size ? size : size - seen, MAX_READ_BYTES));
  if (added.length === 0) return false;
  const file = openSync(transcript, 'r');
  const length = readSync(file, added, 0, added.length, size - added.length);
  closeSync(file);
  const isCompacted = added.subarray(0, length).includes(REPLY_TO_SUMMARY);
  if (isCompacted || length > SAVE_AFTER_BYTES) writeSessionState(root, session, 'transcript', { seen: size });
  return isCompacted;
}
