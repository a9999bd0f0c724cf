import { parse } from 'jsonc-parser';
import { OPENCODE_CONFIGS } from '../clients/opencode/files.ts';
import { DEFAULT_ROUTES, type Route } from '../config/delegation.ts';
import type { Json, JsonEntry, Wanted } from '../plan/wanted.ts';
import type { Setup } from './pack.ts';

const PLUGIN = /\boh-my-open(?:agent|code)\b/;
const NEW_FILE = '.opencode/oh-my-openagent.json';
/** In the order in which the plugin looks for them. It was once named oh-my-opencode. */
const PLUGIN_FILES = [`${NEW_FILE}c`, NEW_FILE, '.opencode/oh-my-opencode.jsonc', '.opencode/oh-my-opencode.json'];

const PURPOSES: Record<string, string> = {
  planning: 'Design, and breaking work into steps',
  execution: 'Well-specified code and tests',
  research: 'Reading code and documentation',
  review: 'Checking a change or a plan',
  quick: 'Small mechanical changes',
};

function categoryKeys(name: string, routes: Route[]): Record<string, Json | undefined> {
  const own = routes.filter(({ client }) => client === 'opencode');
  const [model, ...fallbacks] = own.flatMap((route) => route.model ?? []);
  return {
    description: PURPOSES[name] ?? `This project's ${name} work`,
    model,
    variant: own[0]?.effort,
    fallback_models: fallbacks.length > 0 ? fallbacks : undefined,
  };
}

/** OpenCode itself ignores `categories`: they belong to the oh-my-openagent plugin, which reads its own file. */
export function openagentCategories({ config, view }: Setup): Wanted[] {
  if (!config.agents.includes('opencode')) return [];
  const file = PLUGIN_FILES.find((path) => view.exists(path));
  const plugins = OPENCODE_CONFIGS.map((path) => parse(view.read(path) ?? '')?.plugin);
  if (!file && !PLUGIN.test(JSON.stringify(plugins))) return [];

  const { categories, default: fallback } = config.routing;
  const entries = Object.keys({ ...DEFAULT_ROUTES, ...categories }).flatMap((name) => {
    const keys = categoryKeys(name, categories[name]?.routes ?? DEFAULT_ROUTES[name] ?? fallback);
    return Object.entries(keys).flatMap(([key, value]): JsonEntry[] =>
      value === undefined ? [] : [{ kind: 'key', at: ['categories', name, key], value }],
    );
  });
  return [{ kind: 'entries', path: file ?? NEW_FILE, entries, comments: true }];
}
