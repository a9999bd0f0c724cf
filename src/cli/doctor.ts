import { CLIENT_NAMES } from '../base/names.ts';
import { EXIT_DONE, EXIT_FAILED } from '../base/refusal.ts';
import { examine, type Report } from '../doctor/examine.ts';
import { type Finding, statementOf } from '../doctor/finding.ts';
import { colors } from './colors.ts';
import { projectRoot } from './project-root.ts';
import { countOf, printJsonReport, section } from './report.ts';

function trialLines({ trials }: Report): string[] {
  return [...new Set(trials.map(({ client }) => client))].map((id) => {
    const results = trials
      .filter(({ client }) => client === id)
      .map(({ name, passed }) => (passed ? `${colors.green('✓')} ${name}` : `${colors.red('✗')} ${name}`));
    return `${CLIENT_NAMES[id]}: ${results.join(', ')}`;
  });
}

function sizeLines({ alwaysLoaded }: Report): string[] {
  return alwaysLoaded.flatMap(({ client, bytes, parts }) => [
    `${CLIENT_NAMES[client]}: ${bytes} bytes`,
    ...parts.map((part) => colors.dim(`${String(part.bytes).padStart(8)}  ${part.source}`)),
  ]);
}

function findingLines(findings: Finding[], paint: (text: string) => string): string[] {
  return findings.flatMap((finding) => [
    `${paint('•')} ${statementOf(finding)}`,
    `  Fix: ${finding.fix.replaceAll('\n', '\n  ')}`,
  ]);
}

function describe(report: Report): string {
  const errors = report.findings.filter(({ level }) => level === 'error');
  const notices = report.findings.filter(({ level }) => level === 'notice');
  const verdict = report.ok ? colors.green('The install works') : colors.red('The install is broken');
  return [
    ...section('Tried on sample input', trialLines(report)),
    ...section('Always-loaded text', sizeLines(report)),
    ...section('Notices', findingLines(notices, colors.yellow)),
    ...section('Errors', findingLines(errors, colors.red)),
    '',
    `${verdict}: ${countOf(errors, 'error')}, ${countOf(notices, 'notice')}.`,
  ]
    .join('\n')
    .trim();
}

export async function runDoctor(dir: string, { json }: { json?: boolean }): Promise<number> {
  const report = await examine(projectRoot(dir));
  if (json) printJsonReport(report);
  else console.log(describe(report));
  return report.ok ? EXIT_DONE : EXIT_FAILED;
}
