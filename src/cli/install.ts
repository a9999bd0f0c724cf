import { PROFILE_FILE } from '../base/layout.ts';
import { EXIT_DONE, EXIT_FAILED } from '../base/refusal.ts';
import { applyPlan } from '../plan/writer.ts';
import { describeDetection } from './detect.ts';
import { type InstallPlan, planInstall, type Request } from './install-plan.ts';
import { countOf, printJsonReport, printReport, type Report, reportOf, withDiffs } from './report.ts';
import { inTurn } from './turn.ts';

export type Mode = 'write' | 'dry-run' | 'check';

export interface InstallRun {
  planned: InstallPlan;
  report: Report;
}

export function installReport({ plan, notices, userSteps }: InstallPlan): Report {
  return reportOf(plan, notices, userSteps);
}

/** Checks the settings that the user had before us. A run that meets none is spared loading the checks. */
async function inertSettings(planned: InstallPlan): Promise<string[]> {
  const { plan, lock, wanted } = planned;
  const isSettings = (path: string): boolean =>
    wanted.some((file) => file.path === path && (file.kind === 'entries' || file.kind === 'toml'));
  if (!plan.changes.some(({ path, before }) => before && !lock?.files[path] && isSettings(path))) return [];
  return (await import('../doctor/clients.ts')).blockingSettings(planned);
}

export function install(root: string, request: Request): Promise<InstallRun> {
  return inTurn(root, async () => {
    const planned = await planInstall(root, request);
    const backup = (await applyPlan(planned.view, planned.plan)) ?? null;
    const userSteps = [...(await inertSettings(planned)), ...planned.userSteps];
    return {
      planned,
      report: { ...installReport(planned), userSteps, written: planned.plan.changes.length > 0, backup },
    };
  });
}

async function preview(root: string, request: Request, mode: Mode): Promise<InstallRun> {
  const planned = await planInstall(root, request);
  if (mode === 'dry-run') return { planned, report: await withDiffs(installReport(planned), planned.plan) };
  const plan = { ...planned.plan, changes: planned.plan.changes.filter(({ personal }) => !personal) };
  const report = reportOf(plan, planned.notices);
  return { planned, report: { ...report, ok: report.ok && plan.changes.length === 0 } };
}

/** How the run ended and, after a first install, what to try. */
export function closingLines({ planned, report }: InstallRun): string[] {
  const { changes, conflicts, written } = report;
  const files = countOf(changes, 'file');
  const standing = conflicts.length > 0 ? ` ${countOf(conflicts, 'conflict')} to settle.` : '';
  if (changes.length === 0) return [standing ? `Nothing changed.${standing}` : 'Up to date: nothing to do.'];
  if (!written) return [`Nothing was written. A run would change ${files}.${standing}`];
  if (planned.lock) return [`Updated ${files}.${standing}`];
  const { name, local } = planned.config;
  const next = `Look over ${PROFILE_FILE}${local ? '' : ', then commit'}.`;
  return [`Installed for ${name}: ${files}.${standing}`, next, planned.firstTry];
}

export function exitCodeOf({ ok }: Report): number {
  return ok ? EXIT_DONE : EXIT_FAILED;
}

/** An install or an upgrade that asks nothing. */
export async function runInstall(root: string, request: Request, mode: Mode, json: boolean): Promise<number> {
  const run = await (mode === 'write' ? install(root, request) : preview(root, request, mode));
  const { planned, report } = run;
  const { name, agents, packs, local } = planned.config;
  if (json) printJsonReport({ ...report, name, agents, packs, local, firstTry: planned.firstTry });
  else await printReport(report, planned.lock ? [] : describeDetection(planned.detection), closingLines(run));
  return exitCodeOf(report);
}
