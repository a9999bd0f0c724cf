import { isDelegate } from '../contract/agents.ts';
import type { Handler } from '../hooks/event.ts';
import type { Project } from '../project.ts';

const AFTER_PLAN =
  'Before the first edit, make a routing pass over the plan: load the code-routing skill, mark each step "out" or ' +
  '"here", and delegate the steps that go out. Where the user said who should do the work, that stands.';

const SUPERPOWERS =
  "This project routes Superpowers' implementation step. Load the code-routing skill, and for each task that goes " +
  'out, dispatch the codex-generator agent as the implementer. Keep the rest of the workflow as it is.';

/** The skills in which Superpowers implements a plan. */
const IMPLEMENTING = /^(?:superpowers:)?(?:subagent-driven-development|executing-plans)$/;

function enabled({ config }: Project): boolean {
  return config.packs.includes('routing') && !isDelegate();
}

/** Routing is advice, so it only adds context and never denies an edit. */
export const delegateHandlers: Handler[] = [
  {
    on: 'after-tool',
    name: 'routing',
    enabled,
    run({ tool, output, failed }) {
      if (tool.kind !== 'other' || failed) return undefined;
      // An approved plan goes straight to edits, with no prompt on which a skill could fire.
      if (tool.name === 'ExitPlanMode' || tool.name === 'exit_plan_mode') return { context: AFTER_PLAN };
      const skill = tool.name === 'Skill' ? (output as { commandName?: string } | null)?.commandName : undefined;
      return IMPLEMENTING.test(skill ?? '') ? { context: SUPERPOWERS } : undefined;
    },
  },
];
