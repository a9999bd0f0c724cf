import { getNodeValue } from 'jsonc-parser';
import { CONFIG_FILE } from '../base/layout.ts';
import { CLIENT_IDS, type ClientId, PACK_IDS, type PackId } from '../base/names.ts';
import { CLIENTS } from '../clients/index.ts';
import { parseConfig } from '../config/read.ts';
import { CONFIG_VERSION, type Config } from '../config/schema.ts';
import { detect } from '../detect/detect.ts';
import type { Detection } from '../detect/detection.ts';
import { parseJson } from '../formats/json-parse.ts';
import { patchJson } from '../formats/json-patch.ts';
import { printJson } from '../formats/json-print.ts';
import type { JsonObject } from '../formats/json-value.ts';
import { editableText } from '../plan/outcome.ts';
import { inFile } from '../plan/plan.ts';
import type { ProjectView } from '../plan/wanted.ts';

/** What flags and the wizard say. What they leave out stays as the config has it. */
export interface Answers {
  name?: string;
  agents?: ClientId[];
  with?: PackId[];
  without?: PackId[];
  presets?: string[];
  templates?: string;
  local?: boolean;
}

export interface Settled {
  config: Config;
  /** The config file with the answers in it. */
  configText: string;
  detection: Detection;
}

function defaultAgents(view: ProjectView): ClientId[] {
  const present = CLIENTS.filter(({ signs }) => signs.some(view.exists)).map(({ id }) => id);
  return CLIENT_IDS.filter((id) => [...parseConfig().agents, ...present].includes(id));
}

/** The list with these members, keeping the order of those that it has. */
function revised<Id>(list: Id[], members: Id[]): Id[] {
  return [...new Set([...list.filter((id) => members.includes(id)), ...members])];
}

/** The values that the answers change. */
function changedValues(saved: Config, answers: Answers): Partial<Config> {
  const { with: added = [], without = [], agents, ...plain } = answers;
  const packs = PACK_IDS.filter((id) => [...saved.packs, ...added].includes(id) && !without.includes(id));
  const values = { ...plain, agents: agents && revised(saved.agents, agents), packs: revised(saved.packs, packs) };
  const differs = ([key, value]: [string, unknown]): boolean =>
    value !== undefined && JSON.stringify(value) !== JSON.stringify(saved[key as keyof Config]);
  return Object.fromEntries(Object.entries(values).filter(differs));
}

/** Combines the saved config, the answers and what is detected. */
export function settleAnswers(view: ProjectView, bytes: Buffer | undefined, answers: Answers): Settled {
  const source = bytes ? editableText(CONFIG_FILE, bytes) : '';
  const root = source.trim() ? inFile(CONFIG_FILE, () => parseJson(source)) : undefined;
  const stored: JsonObject = root ? getNodeValue(root) : { agents: defaultAgents(view) };
  const saved = parseConfig(stored);
  const changed = changedValues(saved, answers);
  const answered = { ...saved, ...changed };
  const detection = detect(view.root, { presets: answered.presets.length > 0 ? answered.presets : undefined });
  const config = { ...answered, name: answered.name || detection.name };

  const { name, agents, packs } = config;
  const configText = root
    ? patchJson(source, root, { ...stored, ...changed } as JsonObject).text
    : printJson({ $schema: './config.schema.json', version: CONFIG_VERSION, name, agents, packs, ...changed });
  return { config, configText, detection };
}
