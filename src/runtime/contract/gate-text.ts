import type { Gate } from './gate.ts';
import type { Condition } from './gate-conditions.ts';
import { listed } from './wording.ts';

function conditionLines({ name, met, detail, next }: Condition): string[] {
  return [`  ${met ? 'ok   ' : 'UNMET'} ${name}: ${detail}`, ...(next ? [`        Next: ${next}`] : [])];
}

/** The judgement for a terminal, a refusal or the user's permission prompt. */
export function describeGate({ open, commit, conditions, reviews, widened, differing, remarks }: Gate): string {
  const subject = commit ? `commit ${commit.slice(0, 7)}` : 'the working tree';
  const advice = 'Verify and review see the working tree: commit what they checked, or check out this commit for them.';
  const lacksEvidence = conditions.some(({ name, met }) => !met && (name === 'verify' || name === 'review'));
  return [
    `The gate is ${open ? 'open' : 'shut'} for ${subject}.`,
    ...conditions.flatMap(conditionLines),
    ...reviews.map(({ by, verdict, recordedBy }) => `Review by ${by}: ${verdict}, recorded by ${recordedBy}`),
    ...(differing.length > 0 ? [`Files that differ from the checked content: ${listed(differing)}`] : []),
    ...(commit && lacksEvidence ? [advice] : []),
    ...(widened.length > 0 ? [`The scope was widened after the handoff opened: ${listed(widened)}`] : []),
    ...remarks,
  ].join('\n');
}
