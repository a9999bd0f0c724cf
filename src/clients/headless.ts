import type { ClientId } from '../base/names.ts';
import type { Headless } from '../runtime/delegate/headless.ts';
import { claudeHeadless } from './claude/headless.ts';
import { codexHeadless } from './codex/headless.ts';
import { geminiHeadless } from './gemini/headless.ts';
import { opencodeHeadless } from './opencode/headless.ts';

export const HEADLESS: Record<ClientId, Headless> = {
  claude: claudeHeadless,
  codex: codexHeadless,
  gemini: geminiHeadless,
  opencode: opencodeHeadless,
};
