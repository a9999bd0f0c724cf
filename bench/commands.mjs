import { chmodSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { BARE_NODE, compare, timesNode } from './measure.mjs';
import { ENV, harness, SCRATCH, write } from './projects.mjs';

const APPROVAL = JSON.stringify({ verdict: 'approve', findings: [] });

/** A client that answers at once, so that the rest of the time is ours. */
function instantCodex() {
  const events = [
    { type: 'item.completed', item: { type: 'agent_message', text: APPROVAL } },
    { type: 'turn.completed', usage: {} },
  ];
  const output = JSON.stringify(events.map((event) => JSON.stringify(event)).join('\n'));
  write(SCRATCH, { 'bin/codex': `#!${process.execPath}\nrequire('fs').readFileSync(0);\nconsole.log(${output});\n` });
  chmodSync(join(SCRATCH, 'bin/codex'), 0o755);
  return join(SCRATCH, 'bin');
}

export function benchCommands(cwd, { label, rounds }) {
  const bin = instantCodex();
  const env = { PATH: bin + delimiter + ENV.PATH };
  const command = (name, args, more) => ({
    name,
    calls: [{ cwd, env, args: ['.agent-harness/harness.cjs', ...args], ...more }],
  });
  const node = (ms) => ms(BARE_NODE.name);
  const overClient = (ms) => [ms('the client alone') + 3 * node(ms), 'client + 3 × Node'];
  const start = JSON.stringify({ hook_event_name: 'SessionStart', source: 'startup', session_id: 'bench', cwd });
  let specs = 0;
  const specArgs = ['.agent-harness/harness.cjs', 'spec', 'new', ''];
  harness(cwd, ['verify']);
  compare(
    `Runtime: ${label}`,
    [
      { name: 'git status', calls: [{ cwd, command: 'git', args: ['status', '--porcelain'] }] },
      command('handoff note', ['handoff', 'note', 'Rounded half up.']),
      command('handoff show', ['handoff', 'show']),
      command('verify, with one empty check', ['verify']),
      command('review --record', ['review', '--record', '--by', 'gemini'], { input: APPROVAL }),
      {
        ...command('gate', ['gate']),
        target: (ms) => [2 * node(ms) + 3 * ms('git status'), '2 × Node + 3 × git status'],
      },
      command('gate --ref', ['gate', '--ref', 'HEAD'], { code: 1 }),
      command('status', ['status']),
      {
        name: 'start hook, with evidence to judge',
        calls: [{ cwd, args: ['.agent-harness/hook.cjs', 'claude'], input: start, prints: /verify/ }],
        target: timesNode(1.5),
      },
      { name: 'spec new', before: () => specArgs.splice(-1, 1, `idea-${specs++}`), calls: [{ cwd, args: specArgs }] },
      { name: 'the client alone', calls: [{ cwd, args: [join(bin, 'codex')] }] },
      {
        ...command('delegate --read-only', ['delegate', '--to', 'codex', '--read-only'], { input: 'Explain.' }),
        target: overClient,
      },
      { ...command('delegate', ['delegate', '--to', 'codex'], { input: 'Fix it.' }), target: overClient },
      command('review --brief', ['review', '--brief']),
      command('stats', ['stats']),
      command('trace', ['trace']),
    ],
    rounds,
  );
}
