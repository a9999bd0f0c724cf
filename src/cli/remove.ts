import { LOCK_FILE } from '../base/layout.ts';
import { EXIT_DONE } from '../base/refusal.ts';
import { leftovers } from '../plan/leftovers.ts';
import { type Plan, planRemoval } from '../plan/plan.ts';
import { surveyProject } from '../plan/survey.ts';
import { projectView } from '../plan/view.ts';
import { applyPlan } from '../plan/writer.ts';
import { countOf, printJsonReport, printReport, type Report, reportOf, withDiffs } from './report.ts';
import { inTurn } from './turn.ts';

export function planRemove(root: string): { plan: Plan; sweep: string[]; report: Report } {
  const view = projectView(root);
  const survey = surveyProject(view, [], false);
  const plan = planRemoval(survey);
  const { sweep, kept } = survey.lock ? leftovers(view, plan) : { sweep: [], kept: [] };
  return { plan, sweep, report: reportOf({ ...plan, findings: [...plan.findings, ...kept] }) };
}

export function remove(root: string): Promise<Report> {
  return inTurn(root, async () => {
    const { plan, sweep, report } = planRemove(root);
    const backup = (await applyPlan(projectView(root), plan, sweep)) ?? null;
    return { ...report, written: plan.changes.length > 0, backup };
  });
}

export function removalLine({ changes, written }: Report): string {
  if (changes.length === 0) return `Nothing to remove: there is no ${LOCK_FILE} here.`;
  const files = countOf(changes, 'file');
  return written ? `Removed the harness: ${files} changed.` : `Nothing was written. A run would change ${files}.`;
}

function previewRemoval(root: string): Promise<Report> {
  const { plan, report } = planRemove(root);
  return withDiffs(report, plan);
}

export async function runRemove(root: string, dryRun: boolean, json: boolean): Promise<number> {
  const report = await (dryRun ? previewRemoval(root) : remove(root));
  if (json) printJsonReport(report);
  else await printReport(report, [], [removalLine(report)]);
  return EXIT_DONE;
}
