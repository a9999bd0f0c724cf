import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { compare, timesNode } from './measure.mjs';
import { PEERS } from './projects.mjs';

const OMC = join(PEERS, 'oh-my-claude-sisyphus');
const hooksIn = (file) => JSON.parse(readFileSync(file, 'utf8')).hooks;

/** A shell command of a hook, less the shell, whose cost is the client's. */
function argsOf({ command, args }, cwd) {
  const words = args ?? command.match(/(?:"[^"]*"|\S)+/g).slice(1);
  return words.map((word) =>
    word.replaceAll('"', '').replace('${CLAUDE_PROJECT_DIR}', cwd).replace('${CLAUDE_PLUGIN_ROOT}', OMC),
  );
}

/** The processes that a client starts for an event, given the hooks that are wired. */
function callsFor(hooks, cwd, { prints, ...event }) {
  const input = JSON.stringify({ session_id: 'bench', cwd, transcript_path: join(cwd, 'none.jsonl'), ...event });
  const subject = event.tool_name ?? event.source ?? '';
  return (hooks[event.hook_event_name] ?? [])
    .filter(({ matcher = '*' }) => matcher === '*' || new RegExp(`^(?:${matcher})$`).test(subject))
    .flatMap((entry) => entry.hooks)
    .map((hook) => ({
      cwd,
      input,
      prints,
      args: argsOf(hook, cwd),
      env: { CLAUDE_PLUGIN_ROOT: OMC, CLAUDE_PROJECT_DIR: cwd },
    }));
}

export function benchHooks(cwd, { label, rounds }, editedFile) {
  const wiring = {
    claude: hooksIn(join(cwd, '.claude/settings.json')),
    codex: hooksIn(join(cwd, '.codex/hooks.json')),
    omc: hooksIn(join(OMC, 'hooks/hooks.json')),
  };
  const calls = (who, ...events) => events.flatMap((event) => callsFor(wiring[who], cwd, event));
  const one = (name, event, who = 'claude') => ({ name, calls: calls(who, event), target: timesNode(1.5) });

  const before = (tool) => ({ hook_event_name: 'PreToolUse', ...tool });
  const after = (tool) => ({
    hook_event_name: 'PostToolUse',
    ...tool,
    tool_response: { stdout: 'ok 1 - adds\n'.repeat(300), stderr: '' },
  });
  const shell = (command) => ({ tool_name: 'Bash', tool_input: { command } });
  const edit = {
    tool_name: 'Edit',
    tool_input: { file_path: join(cwd, editedFile), old_string: '0', new_string: '1' },
  };
  const tests = shell('npm test 2>&1 | tail -n 20');
  const prompt = { hook_event_name: 'UserPromptSubmit', prompt: 'Fix the rounding in the cart total, and add a test' };
  const statusLine = JSON.parse(readFileSync(join(cwd, '.claude/settings.json'), 'utf8')).statusLine;
  const status = { session_id: 'bench', cwd, workspace: { project_dir: cwd }, context_window: { used_percentage: 12 } };

  compare(
    `Hooks: ${label}`,
    [
      one('start', { hook_event_name: 'SessionStart', source: 'startup', prints: /Open handoff/ }),
      one('prompt', prompt),
      one('prompt with a keyword', { ...prompt, session_id: 'loop', prompt: 'ralph fix the cart', prints: /ralph/ }),
      one('before a command', before(tests)),
      one('before a command (Codex)', before(tests), 'codex'),
      one('before a search', before(shell('grep -rn total src'))),
      one('after a command', after(tests)),
      one('before an edit', before(edit)),
      one('after an edit', after(edit)),
      one('stop', { hook_event_name: 'Stop', stop_hook_active: false, last_assistant_message: 'Done.' }),
      {
        name: 'status line',
        calls: [{ cwd, args: argsOf(statusLine), input: JSON.stringify(status), prints: /12%/ }],
        target: timesNode(1.5),
      },
      {
        name: 'before a push, judging the gate',
        calls: calls('claude', { ...before(shell('git push origin main')), prints: /deny/ }),
      },
      { name: 'all hooks of one tool call', calls: calls('claude', before(tests), after(tests)), target: timesNode(3) },
      { name: 'oh-my-claudecode: one tool call', calls: calls('omc', before(tests), after(tests)) },
      { name: 'oh-my-claudecode: one prompt', calls: calls('omc', prompt) },
    ],
    rounds,
  );
}
