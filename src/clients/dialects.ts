import type { ClientId } from '../base/names.ts';
import type { Dialect } from '../runtime/hooks/event.ts';
import { claudeDialect } from './claude/dialect.ts';
import { codexDialect } from './codex/dialect.ts';
import { geminiDialect } from './gemini/dialect.ts';
import { opencodeDialect } from './opencode/dialect.ts';

export const DIALECTS: Record<ClientId, Dialect> = {
  claude: claudeDialect,
  codex: codexDialect,
  gemini: geminiDialect,
  opencode: opencodeDialect,
};
