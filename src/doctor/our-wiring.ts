import { CLIENT_NAMES, type ClientId } from '../base/names.ts';
import { sameJson } from '../formats/json-value.ts';
import { findProgram } from '../runtime/process/program.ts';
import type { ClientDoctor, Examination } from './examination.ts';
import { error, type Finding, INSTALLER, notice } from './finding.ts';
import { settingsOf } from './settings-file.ts';
import { type Trial, trialFault, withStandIn } from './trial-runs.ts';
import { folderOf, isOurs, labelOf, ourScript, type Wire, wantedWires, wiresIn } from './wiring.ts';

export interface TrialResult {
  client: ClientId;
  /** Such as "PreToolUse hook". */
  name: string;
  passed: boolean;
}

interface Place {
  client: ClientDoctor;
  file: string;
  env: NodeJS.ProcessEnv;
}

function matches(matcher: string | undefined, tool: string): boolean {
  try {
    return !matcher || matcher === '*' || new RegExp(matcher).test(tool);
  } catch {
    return false;
  }
}

/** Why a wire of ours cannot be tried, given those that stand in its place. Only our exact command is ever run. */
function obstacle(wanted: Wire, inPlace: Wire[], { client, file, env }: Place): Finding | undefined {
  const label = labelOf(wanted);
  const restore = `${INSTALLER} --restore ${file}`;
  const found = inPlace.find(({ command, args }) => command === wanted.command && sameJson(args, wanted.args));
  if (found) {
    if (!wanted.matcher || matches(found.matcher, client.shellTool)) return undefined;
    const message = `Our ${label} no longer matches ${client.shellTool}, so commands go unguarded.`;
    return error(message, `Set its matcher to "${wanted.matcher}".`, { file });
  }
  const edited = inPlace.find((wire) => ourScript(wire) === ourScript(wanted));
  if (edited) {
    const fix = `Run ${INSTALLER} to upgrade. If you changed it, delete it and run: ${restore}`;
    const program = edited.args ? edited.command : /^[\w.-]+(?= )/.exec(edited.command)?.[0];
    return program && !findProgram(program, env)
      ? error(`Our ${label} starts ${program}, which is not found.`, fix, { file })
      : notice(`Our ${label} has another command than this version writes, so it was not tried.`, fix, { file });
  }
  if (wanted.role !== 'hook' && inPlace.length > 0) {
    const fix = `To use ours, delete yours and run: ${restore}`;
    return notice(`Your own ${label} is used, and ours is not.`, fix, { file });
  }
  return error(`Our ${label} is not there, so ${CLIENT_NAMES[client.id]} never runs it.`, `Run: ${restore}`, { file });
}

function planTrials({ view, wanted, env }: Examination, client: ClientDoctor, file: string): (Trial | Finding)[] {
  const present = wiresIn(settingsOf(view, file));
  const ours = wanted
    .filter(({ path }) => path === view.realPath(file))
    .flatMap(wantedWires)
    .filter(isOurs);
  const dir = folderOf(file);
  return ours.flatMap((wire, index): (Trial | Finding)[] => {
    const inPlace = present.filter(({ role, name }) => role === wire.role && name === wire.name);
    const finding = obstacle(wire, inPlace, { client, file, env });
    if (finding) return [finding];
    // An app folder's settings differ from the root's only in the path to the script, which one event proves.
    // A missing script is reported once, with the state of the install.
    return (dir === '.' || index === 0) && view.exists(ourScript(wire) as string) ? [{ client, wire, dir }] : [];
  });
}

/** Checks that each hook, server and status line of ours is wired, and tries those that are. */
export async function tryOurWiring(
  exam: Examination,
  clients: ClientDoctor[],
): Promise<{ findings: Finding[]; trials: TrialResult[] }> {
  const { view } = exam;
  const planned = clients.flatMap((client) => [
    ...(client.pluginWires?.(view.root) ?? []).map((wire) => ({ client, wire, dir: '.' })),
    ...client.settingsFiles(exam).flatMap((file) => planTrials(exam, client, file)),
  ]);
  const findings = planned.filter((step) => 'level' in step);
  const chosen = planned.filter((step) => 'wire' in step);
  const trials: TrialResult[] = [];
  const failed = new Map<string, string[]>();
  await withStandIn(view.root, async (standIn) => {
    for (const trial of chosen) {
      const fault = await trialFault(exam, trial, standIn);
      const name = labelOf(trial.wire) + (trial.dir === '.' ? '' : ` in ${trial.dir}`);
      trials.push({ client: trial.client.id, name, passed: !fault });
      if (fault) failed.set(fault, [...(failed.get(fault) ?? []), `${CLIENT_NAMES[trial.client.id]}'s ${name}`]);
    }
  });
  for (const [fault, [first, ...more]] of failed) {
    const message = `${first}${more.length > 0 ? ` (and ${more.length} more)` : ''} ${fault}.`;
    findings.push(error(message, `Correct what it names, or run ${INSTALLER} to write our scripts again.`));
  }
  return { findings, trials };
}
