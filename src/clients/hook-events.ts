import type { ClientId } from '../base/names.ts';
import type { EventKind } from '../runtime/hooks/event.ts';

type EventNames = Partial<Record<EventKind, string>>;

const CLAUDE_STYLE: EventNames = {
  start: 'SessionStart',
  prompt: 'UserPromptSubmit',
  'before-tool': 'PreToolUse',
  'after-tool': 'PostToolUse',
  stop: 'Stop',
  'subagent-start': 'SubagentStart',
  'subagent-stop': 'SubagentStop',
};

/** What each client calls our events. OpenCode has no hook protocol, so our plugin speaks Claude Code's. */
export const EVENT_NAMES: Record<ClientId, EventNames> = {
  claude: CLAUDE_STYLE,
  codex: CLAUDE_STYLE,
  opencode: CLAUDE_STYLE,
  gemini: {
    start: 'SessionStart',
    prompt: 'BeforeAgent',
    'before-tool': 'BeforeTool',
    'after-tool': 'AfterTool',
    stop: 'AfterAgent',
  },
};
