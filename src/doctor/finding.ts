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

/** A refusal names the file, then the cause, and ends with a sentence on the way out. */
export function fromRefusal(text: string): Finding {
  const [, file, line, rest = text] = /^(\S+?)(?::(\d+))?: (.*)$/s.exec(text) ?? [];
  const [, message = rest, fix = 'Correct it.'] = /^(.*\.) ([A-Z].*)$/s.exec(rest) ?? [];
  return error(message, fix, { file, line: line ? Number(line) : undefined });
}

export function summaryLine(finding: Finding): string {
  return `${statementOf(finding)} ${finding.fix}`;
}
