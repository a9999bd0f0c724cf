import { PROFILE_FILE } from '../../src/base/layout.ts';
import { commit, hook, installed, write } from '../support/project.js';

export const VERIFY = 'node .agent-harness/harness.cjs verify';

/** A project with the workflows pack, whose verify passes while answer.txt holds 42. */
export function loopProject(flags = []) {
  const check = "process.exit(require('node:fs').readFileSync('answer.txt', 'utf8').trim() === '42' ? 0 : 1);\n";
  const dir = installed({ 'check.cjs': check, 'answer.txt': '0\n' }, ['--with', 'workflows', ...flags]);
  write(dir, { [PROFILE_FILE]: '# Profile\n\n```sh verify\nnode check.cjs\n```\n' });
  commit(dir);
  return dir;
}

let conversations = 0;

/** A new conversation's events, sent to the built hook as Claude Code or Codex would. */
export function conversation(dir, client = 'claude', options = {}) {
  const id = `conversation-${++conversations}`;
  const send = (hook_event_name, fields) => {
    const { reply, code, stderr } = hook(dir, client, { session_id: id, hook_event_name, ...fields }, options);
    if (code !== 0) throw new Error(stderr);
    const context = reply.hookSpecificOutput?.additionalContext;
    return { ...reply.hookSpecificOutput, context, notice: reply.systemMessage, refusal: reply.reason };
  };
  return {
    id,
    send,
    prompt: (prompt) => send('UserPromptSubmit', { prompt }),
    stop: (last_assistant_message = 'All done.', fields = {}) => send('Stop', { last_assistant_message, ...fields }),
  };
}
