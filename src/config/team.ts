import * as v from 'valibot';
import { section, setting } from './fields.ts';

const OPTIONAL_AGENTS = ['test-writer', 'db-migration-reviewer'] as const;
export type OptionalAgent = (typeof OPTIONAL_AGENTS)[number];

/** The clients end a hook after a minute, and would leave its fixer running. */
const MAX_FIX_SECONDS = 50;

export const teamSettings = {
  team: section({
    agents: setting(v.array(v.picklist(OPTIONAL_AGENTS)), [], 'Optional agents. Run the installer after a change.'),
    fixTimeoutSeconds: setting(
      v.pipe(v.number(), v.integer(), v.minValue(1), v.maxValue(MAX_FIX_SECONDS)),
      20,
      'The deadline for fixing the files of one edit.',
    ),
  }),
};
