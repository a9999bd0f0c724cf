import { messageOf } from '../base/refusal.ts';

export const INSTALLER = 'create-agent-harness';

/** An `error` means that the install is broken. A `notice` is worth knowing, or is a step that only the user can take. */
export interface Finding {
  level: 'error' | 'notice';
  /** From the project's root, where the finding concerns one file. */
  file?: string;
  line?: number;
  message: string;
  fix: string;
}

type Place = Pick<Finding, 'file' | 'line'>;

export function error(message: string, fix: string, place: Place = {}): Finding {
  return { level: 'error', ...place, message, fix };
}

export function notice(message: string, fix: string, place: Place = {}): Finding {
  return { level: 'notice', ...place, message, fix };
}

export function statementOf({ file, line, message }: Finding): string {
  return file ? `${file}${line ? `:${line}` : ''}: ${message}` : message;
}

/** A refusal's last sentence is its way out. */
export function fromRefusal(refusal: unknown): Finding {
  const text = messageOf(refusal);
  const [, message = text, fix = 'Correct it, then run doctor again.'] = /^(.*[.)]) ([A-Z].*)$/s.exec(text) ?? [];
  return error(message, fix);
}

export function summaryLine(finding: Finding): string {
  return `${statementOf(finding)} ${finding.fix}`;
}
