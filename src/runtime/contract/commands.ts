import { EXIT_DONE, EXIT_FAILED } from '../../base/refusal.ts';
import { type Command, report } from '../command.ts';
import { judgeGate } from './gate.ts';
import { describeGate } from './gate-text.ts';
import { handoffData } from './handoff.ts';
import { handoffCommand } from './handoff-command.ts';
import { openHandoffs } from './log.ts';
import { parseOptions } from './options.ts';
import { ownHandoffs } from './ownership.ts';
import { handoffLines, nextStep } from './status.ts';
import { runVerify } from './verify.ts';
import { listed } from './wording.ts';

const verifyCommand: Command = {
  name: 'verify',
  usage: ['verify [--id <id>] [--json]'],
  summary: "Run the profile's checks for this change, and record the result against the content.",
  async run(project, args) {
    const { id, json } = parseOptions(args, {});
    const result = await runVerify(project, { id, progress: json ? console.error : console.log });
    const { passed, notices, gate } = result;
    const next = passed && gate?.next ? [`Next: ${gate.next}`] : [];
    report(json, result, [`Verify ${passed ? 'passed' : 'failed'}.`, ...notices, ...next].join('\n'));
    return passed ? EXIT_DONE : EXIT_FAILED;
  },
};

const gateCommand: Command = {
  name: 'gate',
  usage: ['gate [--ref <ref>] [--id <id>] [--json]'],
  summary: 'Exit 0 if the working tree, or a commit, is verified, approved and within its scope.',
  run(project, args) {
    const { ref, id, json } = parseOptions(args, { ref: { type: 'string' } });
    const gate = judgeGate(project, { ref, id });
    const lastStep = gate.open
      ? "\nA merge, a push to the default branch or a publish still needs the user's word."
      : '';
    report(json, gate, describeGate(gate) + lastStep);
    return gate.open ? EXIT_DONE : EXIT_FAILED;
  },
};

const statusCommand: Command = {
  name: 'status',
  usage: ['status [--id <id>] [--json]'],
  summary: 'Show the open handoffs, the evidence and the next step.',
  run(project, args) {
    const { id, json } = parseOptions(args, {});
    const open = openHandoffs(project.root);
    const own = ownHandoffs(project.root, open);
    const gate = judgeGate(project, { id });
    const next = nextStep(gate, own);
    const text = [
      open.length > 0 ? 'Open handoffs:' : 'No handoff is open.',
      ...handoffLines(open, own),
      ...(own[0] ? [`Scope: ${listed(own.flatMap(({ scope }) => scope))}`] : []),
      '',
      describeGate(gate),
      '',
      `Next step: ${next}`,
    ];
    const handoffs = open.map((handoff) => ({ ...handoffData(handoff), binding: own.includes(handoff) }));
    report(json, { handoffs, gate, next }, text.join('\n'));
    return EXIT_DONE;
  },
};

export const contractCommands: Command[] = [handoffCommand, verifyCommand, gateCommand, statusCommand];
