import { Refusal } from '../../base/refusal.ts';

const VERDICTS = ['approve', 'request-changes', 'unable'] as const;
const SEVERITIES = ['critical', 'major', 'minor'] as const;
const MAX_FINDINGS = 500;

export interface Finding {
  severity: (typeof SEVERITIES)[number];
  file: string;
  line: number;
  summary: string;
}

export interface Verdict {
  verdict: (typeof VERDICTS)[number];
  findings: Finding[];
}

function strictObject(properties: object): object {
  return { type: 'object', properties, required: Object.keys(properties), additionalProperties: false };
}

/** In the strict form that clients pass on to their model's API. */
export const VERDICT_SCHEMA: object = strictObject({
  verdict: { type: 'string', enum: VERDICTS },
  findings: {
    type: 'array',
    items: strictObject({
      severity: { type: 'string', enum: SEVERITIES },
      file: { type: 'string' },
      line: { type: 'integer' },
      summary: { type: 'string' },
    }),
  },
});

const SHAPE =
  '{"verdict":"approve|request-changes|unable","findings":[{"severity":"critical|major|minor","file":"src/a.ts","line":1,"summary":"..."}]}';

function refuse(fault: string): never {
  throw new Refusal(`That is no verdict: ${fault}. A verdict is ${SHAPE}`);
}

function fromText(text: string): unknown {
  if (!text.trim()) refuse('it is empty');
  try {
    return JSON.parse(text.trim().replace(/^```(?:json)?\r?\n(.*)\n```$/is, '$1'));
  } catch {
    return refuse('it is not JSON');
  }
}

function parseFinding(value: unknown, index: number): Finding {
  const { severity, file, line, summary } = (value ?? {}) as Finding;
  const name = `findings[${index}]`;
  if (!SEVERITIES.includes(severity)) refuse(`${name}.severity is not one of ${SEVERITIES.join(', ')}`);
  if (typeof file !== 'string') refuse(`${name}.file is not a string`);
  if (!Number.isSafeInteger(line) || line < 0) refuse(`${name}.line is not a line number (0 stands for none)`);
  if (typeof summary !== 'string' || !summary.trim()) refuse(`${name}.summary has no text`);
  return { severity, file, line, summary };
}

/** Validates JSON text, bare or in one code fence, or a parsed value. */
export function parseVerdict(value: unknown): Verdict {
  const { verdict, findings } = ((typeof value === 'string' ? fromText(value) : value) ?? {}) as Verdict;
  if (!VERDICTS.includes(verdict)) refuse(`"verdict" is not one of ${VERDICTS.join(', ')}`);
  if (!Array.isArray(findings)) refuse('"findings" is not a list');
  if (findings.length > MAX_FINDINGS) refuse(`it has more than ${MAX_FINDINGS} findings`);
  return { verdict, findings: findings.map(parseFinding) };
}

/** Whether a verdict keeps the gate shut. A critical finding does, even under an approval. */
export function objects({ verdict, findings }: Verdict): boolean {
  return verdict === 'request-changes' || findings.some(({ severity }) => severity === 'critical');
}
