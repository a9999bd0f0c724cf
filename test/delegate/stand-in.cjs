// Plays one client: reads its script, acts it out, and prints what the real client prints for that ending.
//   node stand-in.cjs <folder> <client> [the client's arguments]
const { execFileSync, spawn } = require('node:child_process');
const { appendFileSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } = require('node:fs');
const { dirname, join } = require('node:path');

const [folder, client, ...args] = process.argv.slice(2);
const input = readFileSync(0, 'utf8');
const scripts = [JSON.parse(readFileSync(join(folder, `${client}.json`), 'utf8'))].flat();
const isFirst = readFileSync(join(folder, 'calls.jsonl'), 'utf8') === '';
const script = scripts.find(({ when = '', once }) => input.includes(when) && (isFirst || !once));
const log = (record) => appendFileSync(join(folder, 'calls.jsonl'), `${JSON.stringify(record)}\n`);
const print = (events) => console.log(events.map((event) => JSON.stringify(event)).join('\n'));

const ANSWERS = {
  claude: (result) => [
    { type: 'result', result, total_cost_usd: 0.25, usage: { input_tokens: 100, output_tokens: 20 } },
  ],
  codex: (text) => [
    { type: 'item.completed', item: { type: 'command_execution', command: script.command ?? 'ls' } },
    { type: 'item.completed', item: { type: 'agent_message', text } },
    { type: 'turn.completed', usage: { input_tokens: 100, cached_input_tokens: 40, output_tokens: 20 } },
  ],
  gemini: (content) => [
    { type: 'message', role: 'assistant', content },
    { type: 'result', status: 'success', stats: { total_tokens: 120, input_tokens: 100 } },
  ],
  opencode: (text) => [
    { type: 'text', part: { text } },
    { type: 'step_finish', part: { reason: 'stop', tokens: { input: 100, output: 20 } } },
  ],
};
const ERRORS = {
  claude: (result) => [{ type: 'result', subtype: 'success', is_error: true, result }],
  codex: (message) => [{ type: 'turn.failed', error: { message } }],
  gemini: (message) => [{ type: 'result', status: 'error', error: { message } }],
  opencode: (message) => [{ type: 'error', error: { data: { message } } }],
};

function end() {
  log({ event: 'end' });
  if (script.answer !== undefined) print(ANSWERS[client](script.answer));
  if (script.stdout) console.log(script.stdout);
  if (script.error) print(ERRORS[client](script.error));
  process.exitCode = script.exit ?? (script.error ? 1 : 0);
}

const saw = (script.read ?? []).map((path) => (existsSync(path) ? readFileSync(path, 'utf8') : null));
for (const [path, text] of Object.entries(script.write ?? {})) {
  mkdirSync(dirname(path), { recursive: true });
  if (text === null) rmSync(path, { recursive: true });
  else writeFileSync(path, text);
}
for (const command of script.git ?? []) execFileSync('git', command);
const helper =
  (script.hang || script.background) &&
  spawn(process.execPath, ['-e', 'setTimeout(() => {}, 120_000)'], {
    detached: script.hang === 'detached',
    stdio: 'ignore',
  });
if (helper) helper.unref();
const pids = [process.pid, ...(helper ? [helper.pid] : [])];
log({ event: 'start', client, args, input, saw, pids, cwd: process.cwd(), env: process.env });
if (script.stderr) console.error(script.stderr);

const timer = setInterval(() => {
  if (script.hang || (script.waitFor && !existsSync(join(folder, script.waitFor)))) return;
  clearInterval(timer);
  end();
}, script.ms ?? 1);
