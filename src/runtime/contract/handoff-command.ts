import { HARNESS } from '../../base/layout.ts';
import { EXIT_DONE, Refusal } from '../../base/refusal.ts';
import { type Command, parseFlags, report } from '../command.ts';
import type { Project } from '../project.ts';
import { callingAgent, namedAgent } from './agents.ts';
import { parseEvidence } from './evidence-text.ts';
import { handoffData } from './handoff.ts';
import { closeCommand } from './handoff-close.ts';
import { addNote, editEntry, withImplementer } from './handoff-edits.ts';
import { newCommand } from './handoff-new.ts';
import { resolveCommand } from './handoff-resolve.ts';
import { handoffText, openHandoffs } from './log.ts';
import { setField } from './log-edits.ts';
import { code } from './markdown.ts';
import { parseOptions, SHARED_FLAGS } from './options.ts';
import { gitUser, handoffById, requireHandoff } from './ownership.ts';

/** A note often starts with a dash, as a list or a flag's name does, so only the known flags are taken as flags. */
function noteCommand(project: Project, args: string[]): number {
  const isFlag = (arg: string, at: number): boolean => /^--(?:json$|id$|id=\S+$)/.test(arg) || args[at - 1] === '--id';
  const { id: wanted, json } = parseFlags(args.filter(isFlag), SHARED_FLAGS).values;
  const text = args.filter((arg, at) => !isFlag(arg, at) && arg !== '--').join(' ');
  if (!text.trim()) throw new Refusal(`The note is empty. Use: ${HARNESS} handoff note "<text>"`);
  const { id } = requireHandoff(project.root, wanted);
  addNote(project, id, text);
  report(json, { id }, `Noted in ${id}.`);
  return EXIT_DONE;
}

function showCommand({ root }: Project, args: string[]): number {
  const { id, json } = parseOptions(args, {});
  const open = openHandoffs(root);
  const shown = id === undefined ? open : [handoffById(open, id)];
  const handoffs = shown.map((handoff) => ({
    ...handoffData(handoff),
    evidence: parseEvidence(handoff.bytes),
    text: handoffText(handoff),
  }));
  const texts = handoffs.map((handoff) => `Handoff ${handoff.id}\n\n${handoff.text}`);
  report(json, { handoffs }, texts.join('\n\n') || 'No handoff is open.');
  return EXIT_DONE;
}

/** Earlier implementers stay on the entry, since their work is still in the change. */
function takeCommand({ root }: Project, args: string[]): number {
  const { id: wanted, json, to: named } = parseOptions(args, { to: { type: 'string' } });
  const { id, to: before } = requireHandoff(root, wanted);
  const to = named === undefined ? (callingAgent() ?? before) : namedAgent('--to', named);
  const user = gitUser(root);
  if (!user) throw new Refusal('git does not know who you are. Run: git config user.email <your address>');
  editEntry(root, id, (handoff) => {
    const owners = [...new Set([...handoff.owners, user])].map(code).join(', ');
    return setField(setField(withImplementer(handoff, to), 'To', to), 'Owners', owners);
  });
  report(json, { id, to, owner: user }, `${id} now binds ${to} for ${user}. Read it with: ${HARNESS} handoff show`);
  return EXIT_DONE;
}

const ACTIONS = new Map<string | undefined, Command['run']>([
  ['new', newCommand],
  ['note', noteCommand],
  ['show', showCommand],
  ['take', takeCommand],
  ['close', closeCommand],
  ['resolve', resolveCommand],
]);

export const handoffCommand: Command = {
  name: 'handoff',
  usage: [
    'handoff new --title <text> --to <agent> --scope <glob>... --done <text>... [--from <agent>]',
    '            [--forbid <glob>...] [--delete <path>...] [--contract <text>...] [--next <text>] [--spec <name>]',
    'handoff note <text> | show | take [--to <agent>] | close [--abandon <why>] | resolve',
  ],
  summary: 'Keep the log of handoffs. With several open, --id picks one. Each form takes --json.',
  run(project, [name, ...args]) {
    const action = ACTIONS.get(name);
    if (!action) throw new Refusal(`Follow "handoff" with one of: ${[...ACTIONS.keys()].join(', ')}.`);
    return action(project, args);
  },
};
