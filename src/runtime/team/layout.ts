import { HARNESS_DIR, LOG_FILE, NOTES_DIR, SPECS_DIR } from '../../base/layout.ts';
import { CLIENT_IDS } from '../../base/names.ts';

export const TASK_FILE = `${NOTES_DIR}/CURRENT_TASK.md`;
/** No spec's name starts with an underscore. */
export const SPEC_TEMPLATE_FILE = `${SPECS_DIR}/_template.md`;

/** Whether a path is the log, or in the folder of the harness, a client or git, and so no part of the project's code. */
export function isHarnessFile(path: string): boolean {
  const [top = ''] = path.split('/', 1);
  return [LOG_FILE, HARNESS_DIR, '.git', '.agents', ...CLIENT_IDS.map((id) => `.${id}`)].includes(top);
}
