import { CLIENT_NAMES, type ClientId } from '../base/names.ts';
import { sameJson } from '../formats/json-value.ts';
import type { ClientDoctor, Examination } from './examination.ts';
import { error, type Finding, INSTALLER, notice } from './finding.ts';
import { settingsOf } from './settings-file.ts';
import { pluginWires, type Trial, trialFault, withStandIn } from './trial-runs.ts';
import { folderOf, labelOf, ourScript, type Wire, wantedWires, wiresIn } from './wiring.ts';

export interface TrialResult {
  client: ClientId;
  /** Such as "PreToolUse hook". */
  name: string;
  passed: boolean;
}

function matches(matcher: string | undefined, tool: string): boolean {
  try {
    return !matcher || matcher === '*' || new RegExp(matcher).test(tool);
  } catch {
    return false;
  }
}

/** Why a wire that the install wants cannot be tried. Only a command that is exactly ours is ever run. */
function obstacle(wanted: Wire, present: Wire[], client: ClientDoctor, file: string): Finding | undefined {
  const label = labelOf(wanted);
  const restore = `Run: ${INSTALLER} --restore ${file}`;
  const inPlace = present.filter(({ role, name }) => role === wanted.role && name === wanted.name);
  const found = inPlace.find(({ command, args }) => command === wanted.command && sameJson(args, wanted.args));
  if (found) {
    if (!wanted.matcher || matches(found.matcher, client.shellTool)) return undefined;
    const message = `Our ${label} no longer matches ${client.shellTool}, so commands go unguarded.`;
    return error(message, `Set its matcher to "${wanted.matcher}".`, { file });
  }
  if (inPlace.some((wire) => ourScript(wire) === ourScript(wanted))) {
    const message = `Our ${label} has another command than this version writes, so it was not tried.`;
    return notice(message, `Run ${INSTALLER} to upgrade. If you changed it, delete it and run: ${restore.slice(5)}`, {
      file,
    });
  }
  if (wanted.role !== 'hook' && inPlace.length > 0) {
    return notice(`Your own ${label} is used, and ours is not.`, `To use ours, delete yours and run ${INSTALLER}.`, {
      file,
    });
  }
  return error(`Our ${label} is not there, so ${CLIENT_NAMES[client.id]} never runs it.`, restore, { file });
}

/** Checks that each hook, server and status line of ours is wired, and tries those that are. */
export async function tryOurWiring(
  exam: Examination,
  clients: ClientDoctor[],
): Promise<{ findings: Finding[]; trials: TrialResult[] }> {
  const { view, wanted } = exam;
  const findings: Finding[] = [];
  const planned: Trial[] = [];
  for (const client of clients) {
    const files = client.settingsFiles(exam);
    for (const file of wanted.filter(({ path }) => files.includes(path))) {
      const present = wiresIn(settingsOf(view, file.path));
      for (const wire of wantedWires(file).filter(ourScript)) {
        const finding = obstacle(wire, present, client, file.path);
        if (finding) findings.push(finding);
        // A missing script is reported once, with the state of the install.
        else if (view.exists(ourScript(wire) as string)) planned.push({ client, wire, dir: folderOf(file.path) });
      }
    }
    if (client.id === 'opencode') planned.push(...pluginWires(view.root).map((wire) => ({ client, wire, dir: '.' })));
  }

  // The app folders' settings differ from the root's only in the path to the script, which one event proves.
  const chosen = planned.filter((trial) => trial.dir === '.' || planned.find(({ dir }) => dir === trial.dir) === trial);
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
