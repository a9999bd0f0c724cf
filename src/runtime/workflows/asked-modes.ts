import type { ClientId } from '../../base/names.ts';
import type { Config } from '../../config/schema.ts';
import { CANCEL, keywordTable, MODES } from './modes.ts';

interface Asked {
  start: string[];
  /** From an order such as `stop ralph`, which counts only while that mode is on. */
  stop: string[];
  /** The skill whose text the client has put in the conversation itself. */
  loaded?: string;
}

/** `/ralph`, Codex's `$ralph`, and what Gemini CLI submits for a bare `/ralph`. */
const COMMAND = /^\s*(\/|\$|Use the skill (?=\S+$))([a-z]+)(?:\s+|$)/;
const NATIVE_PREFIX: Partial<Record<ClientId, string>> = { claude: '/', codex: '$', opencode: '/' };

/** A prompt that is nothing but an order to stop. */
const BARE_STOP =
  /^\s*(?:please )?(?:stop|cancel|abort)(?: (?:it|now|the loop|please))?[.!\s]*$|^(?:중지|취소|그만|止めて|中止|停止|取消)[.。!]?$/i;

export async function askedModes(prompt: string, client: ClientId, config: Config): Promise<Asked> {
  const names = MODES.map(({ name }) => name);
  const [typed = '', prefix, name = ''] = COMMAND.exec(prompt) ?? [];
  const isCommand = names.includes(name) && (prefix !== '$' || client === 'codex');
  const asked: Asked = {
    start: isCommand ? [name] : [],
    stop: BARE_STOP.test(prompt) ? names : [],
    loaded: isCommand && prefix === NATIVE_PREFIX[client] ? name : undefined,
  };
  if (!config.hooks.keywords) return asked;

  const request = isCommand ? prompt.slice(typed.length) : prompt;
  const lowerCase = request.normalize('NFKC').toLowerCase();
  const present = [...keywordTable(config.workflows.keywords)].filter(([keyword]) => lowerCase.includes(keyword));
  if (present.length === 0) return asked;
  const { keywordIntents } = await import('./keywords/intents.ts');
  // Codex takes `$name` for a skill anywhere in a prompt.
  const text = client === 'codex' ? request.replace(/(?<= )\$(?=[a-z])/g, '') : request;
  const { start, stop } = keywordIntents(text, new Map(present));
  // `stop cancelomc` is no order to go on.
  const cancels = stop.filter((skill) => skill === CANCEL);
  return { ...asked, start: [...asked.start, ...start, ...cancels], stop: [...asked.stop, ...stop] };
}
