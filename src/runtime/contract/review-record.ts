import { HARNESS } from '../../base/layout.ts';
import { EXIT_DONE, Refusal } from '../../base/refusal.ts';
import { readInput, report } from '../command.ts';
import { masker } from '../guard/mask.ts';
import type { Project } from '../project.ts';
import { callingAgent, namedAgent, USER } from './agents.ts';
import { storeEvidence } from './evidence.ts';
import type { Review } from './evidence-text.ts';
import { judgeGate } from './gate.ts';
import { markGateStale } from './gate-state.ts';
import { describeGate } from './gate-text.ts';
import { parseOptions } from './options.ts';
import { rememberSnapshot } from './past-content.ts';
import { takeSnapshot } from './snapshot.ts';
import { parseVerdict, type Verdict } from './verdict.ts';

export interface ReviewToRecord {
  verdict: Verdict;
  by: string;
  /** The content that the reviewer saw. */
  fingerprint: string;
  /** Default: the client whose agent runs this process. */
  recordedBy?: string;
  id?: string;
}

export function recordReview(project: Project, { verdict, by, fingerprint, recordedBy, id }: ReviewToRecord): Review {
  if (verdict.verdict === 'unable') {
    throw new Refusal(
      `"unable" is no review, so nothing was recorded. Ask another reviewer: ${HARNESS} review --by <agent>`,
    );
  }
  const mask = masker(project);
  const review: Review = {
    kind: 'review',
    verdict: verdict.verdict,
    fingerprint,
    by: namedAgent('--by', by),
    at: new Date().toISOString(),
    recordedBy: recordedBy ?? callingAgent() ?? USER,
    findings: verdict.findings.map((finding) => ({
      ...finding,
      file: mask(finding.file),
      summary: mask(finding.summary),
    })),
  };
  storeEvidence(project, review, [], id);
  markGateStale(project.root);
  return review;
}

/** `review --record --by <agent>`. It exits 0 for any verdict that it records; the gate judges it. */
export function recordCommand(project: Project, args: string[]): number {
  const values = parseOptions(args, { record: { type: 'boolean' }, by: { type: 'string' } });
  if (values.by === undefined) {
    throw new Refusal(`Name the reviewer and pipe in the verdict: ${HARNESS} review --record --by <agent>`);
  }
  const verdict = parseVerdict(readInput());
  const snapshot = takeSnapshot(project);
  const review = recordReview(project, { verdict, by: values.by, fingerprint: snapshot.fingerprint, id: values.id });
  rememberSnapshot(project.root, snapshot);
  const gate = judgeGate(project, { snapshot, id: values.id });
  report(values.json, { ...review, gate }, `Recorded ${review.verdict} by ${review.by}.\n${describeGate(gate)}`);
  return EXIT_DONE;
}
