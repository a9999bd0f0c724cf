import { NOTES_DIR, SPECS_DIR } from '../../base/layout.ts';

export const TASK_FILE = `${NOTES_DIR}/CURRENT_TASK.md`;
/** No spec's name starts with an underscore. */
export const SPEC_TEMPLATE_FILE = `${SPECS_DIR}/_template.md`;
