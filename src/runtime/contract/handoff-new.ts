import { isAbsolute } from 'node:path';
import { cleanGlob } from '../../base/globs.ts';
import { HARNESS, LOG_FILE } from '../../base/layout.ts';
import { CLIENT_IDS, isClientId } from '../../base/names.ts';
import { EXIT_DONE, Refusal } from '../../base/refusal.ts';
import { report } from '../command.ts';
import { masker } from '../guard/mask.ts';
import { type Project, projectPath } from '../project.ts';
import { confirmedSpec } from '../team/specs.ts';
import { callingAgent, namedAgent, USER } from './agents.ts';
import { markGateStale } from './gate-state.ts';
import { ENTRY_FORMAT, renderEntry, type Terms } from './handoff.ts';
import { withLogLock, writeLog } from './handoff-edits.ts';
import { entrySpans, readLog } from './log.ts';
import { insertEntry } from './log-edits.ts';
import { parseOptions } from './options.ts';
import { gitUser } from './ownership.ts';
import { boundsMatcher } from './scope.ts';
import { workingTreeOf } from './snapshot.ts';
import { changedContent } from './strays.ts';
import { timestamp } from './wording.ts';

const MAX_OPEN_HANDOFFS = 200;
const SLUG_LENGTH = 32;

const FLAGS = {
  title: { type: 'string' },
  to: { type: 'string' },
  from: { type: 'string' },
  scope: { type: 'string', multiple: true },
  forbid: { type: 'string', multiple: true },
  delete: { type: 'string', multiple: true },
  done: { type: 'string', multiple: true },
  contract: { type: 'string', multiple: true },
  next: { type: 'string' },
  spec: { type: 'string' },
} as const;

const REQUIRED = {
  title: '--title <the goal in one line>',
  to: '--to <agent>',
  scope: '--scope <glob>, the paths that may change',
  done: '--done <text>, a result that a reviewer can check',
};

/** The random end keeps apart the handoffs of two branches, so that their closed files never collide. */
function newId(title: string, opened: string): string {
  const words = title.toLowerCase().match(/[a-z0-9]+/g) ?? [];
  const slug = words.join('-').slice(0, SLUG_LENGTH).replace(/-$/, '');
  const random = process.getBuiltinModule('node:crypto').randomBytes(2).toString('hex');
  return [opened.slice(0, 10).replaceAll('-', ''), slug, random].filter(Boolean).join('-');
}

/** Any name may take a handoff, but a mistyped client's would leave its scope unguarded without a word. */
function unboundNotice(to: string): string {
  if (isClientId(to) || to === USER) return '';
  return `\n"${to}" is none of ${CLIENT_IDS.join(', ')}, so no hook holds it to the scope. The gate still checks the diff.`;
}

/** A comma outside braces separates globs, because people list them that way and next to no path holds one. */
function globsOf(root: string, flag: string, typed: string[] = []): string[] {
  const globs = typed.flatMap((text) => text.match(/(?:\{[^{}]*\}|[^,])+/g) ?? []).map((glob) => glob.trim());
  return globs.filter(Boolean).map((glob) => {
    const clean = cleanGlob((isAbsolute(glob) ? projectPath(root, glob) : undefined) ?? glob);
    if (clean.startsWith('!'))
      throw new Refusal(`${flag} ${glob}: a glob cannot be negated. Use --scope with --forbid.`);
    if (/(?:^|\/)\.\.(?:\/|$)|^[A-Za-z]:\//.test(clean)) {
      throw new Refusal(`${flag} ${glob} is not inside the project. Give paths from its root.`);
    }
    return clean;
  });
}

export function newCommand(project: Project, args: string[]): number {
  const { root } = project;
  const values = parseOptions(args, FLAGS);
  if (values.id !== undefined) throw new Refusal('A new handoff is given its id. Leave out --id.');
  const missing = Object.entries(REQUIRED).filter(
    ([flag]) => !/[^\s,]/.test(String(values[flag as keyof typeof REQUIRED] ?? '')),
  );
  if (missing.length > 0) throw new Refusal(`A handoff needs ${missing.map(([, usage]) => usage).join('; ')}.`);

  const from = values.from === undefined ? (callingAgent() ?? USER) : namedAgent('--from', values.from);
  const to = namedAgent('--to', values.to as string);
  const spec = values.spec === undefined ? '' : confirmedSpec(project, values.spec);
  const bounds = {
    scope: globsOf(root, '--scope', values.scope),
    forbid: globsOf(root, '--forbid', values.forbid),
    delete: globsOf(root, '--delete', values.delete),
  };
  const { commit = '', edits } = workingTreeOf(project);

  const mask = masker(project);
  const texts = (typed: string[] = []): string[] => typed.map((text) => mask(text).trim()).filter(Boolean);
  const title = mask(values.title as string);
  const opened = timestamp();
  const owner = gitUser(root);
  const terms: Terms = {
    id: newId(title, opened),
    title,
    from,
    to,
    ...bounds,
    spec,
    contract: texts(values.contract),
    done: texts(values.done),
    next: mask(values.next ?? '').trim(),
    owners: owner ? [owner] : [],
    opened,
  };
  const allows = boundsMatcher(bounds);
  const changed = changedContent(edits, (file) => !allows(file));
  const entry = renderEntry(terms, { format: ENTRY_FORMAT, commit, ...bounds, changed });
  withLogLock(root, () => {
    const log = readLog(root);
    const spans = entrySpans(log, LOG_FILE);
    if (spans.length >= MAX_OPEN_HANDOFFS) {
      throw new Refusal(
        `${LOG_FILE} has ${spans.length} open handoffs. Close some: ${HARNESS} handoff close --id <id>`,
      );
    }
    writeLog(root, LOG_FILE, insertEntry(log, spans, entry));
  });
  markGateStale(root);
  report(values.json, terms, `Opened handoff ${terms.id} for ${terms.to} in ${LOG_FILE}.${unboundNotice(to)}`);
  return EXIT_DONE;
}
