import * as v from 'valibot';
import { count, section, setting } from './fields.ts';

const OPTIONAL_AGENTS = ['test-writer', 'db-migration-reviewer'] as const;
export type OptionalAgent = (typeof OPTIONAL_AGENTS)[number];

export const teamSettings = {
  team: section({
    agents: setting(v.array(v.picklist(OPTIONAL_AGENTS)), [], 'Optional agents. Run the installer after a change.'),
    fixTimeoutSeconds: count(20, 'The deadline for fixing the files of one edit.'),
  }),
};
