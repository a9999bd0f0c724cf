import { join } from 'node:path';
import * as v from 'valibot';
import { CONFIG_FILE, LOCAL_DIR } from '../../base/layout.ts';
import { CLIENT_IDS, type ClientId, isClientId } from '../../base/names.ts';
import { Refusal } from '../../base/refusal.ts';
import { readJson } from '../../base/text-file.ts';
import { categoriesSchema, DEFAULT_ROUTES, type Route, routeSchema } from '../../config/delegation.ts';
import { parseSettings } from '../../config/read.ts';
import { agentName } from '../contract/agents.ts';
import type { Project } from '../project.ts';

const OVERRIDE_FILE = `${LOCAL_DIR}/routing.json`;

/** The category of a call that names only a client. */
const DIRECT = 'direct';

export interface Routing {
  category: string;
  /** In order of preference. */
  routes: Route[];
  /** The category's own limit, beside the one for all delegates. */
  concurrency?: number;
}

/** What the caller named. */
export interface Choice {
  category?: string;
  client?: ClientId;
  model?: string;
  effort?: string;
}

export function namedClient(flag: string, typed: string): ClientId {
  const name = agentName(typed);
  if (!isClientId(name)) throw new Refusal(`${flag} takes one of ${CLIENT_IDS.join(', ')}, not "${typed}".`);
  return name;
}

function overrides(root: string): v.InferOutput<typeof categoriesSchema> {
  const schema = v.strictObject({ categories: v.optional(categoriesSchema, {}) });
  return parseSettings(schema, readJson(join(root, OVERRIDE_FILE)) ?? {}, OVERRIDE_FILE).categories;
}

/** Every category, built-in or the user's, with its overrides applied. */
export function allRoutings({ root, config: { routing } }: Pick<Project, 'root' | 'config'>): Routing[] {
  const layers = [overrides(root), routing.categories];
  return [...new Set([DEFAULT_ROUTES, ...layers].flatMap(Object.keys))].map((category) => {
    const [personal, shared] = layers.map((layer) => layer[category]);
    return {
      category,
      routes: personal?.routes ?? shared?.routes ?? DEFAULT_ROUTES[category] ?? routing.default,
      concurrency: personal?.concurrency ?? shared?.concurrency,
    };
  });
}

function categoryRouting(project: Project, name: string): Routing {
  const routings = allRoutings(project);
  const routing = routings.find(({ category }) => category === name);
  if (routing) return routing;
  const names = routings.map(({ category }) => category).join(', ');
  throw new Refusal(`No category "${name}". Use one of ${names}, or add it to routing.categories in ${CONFIG_FILE}.`);
}

/** The call wins over the user's override, that over the category, and that over the default. */
export function routingFor(project: Project, { category, client, ...named }: Choice): Routing {
  if (!client) {
    if (named.model) throw new Refusal('A model belongs to one client. Name the client too.');
    const routing = categoryRouting(project, category ?? 'execution');
    return { ...routing, routes: routing.routes.map((route) => withNamed(route, named)) };
  }
  const routing = category ? categoryRouting(project, category) : { category: DIRECT, routes: [] };
  const route = routing.routes.find((candidate) => candidate.client === client) ?? { client };
  return { ...routing, routes: [withNamed(route, named)] };
}

function withNamed(route: Route, { model = route.model, effort = route.effort }: Choice): Route {
  return parseSettings(routeSchema, { client: route.client, model, effort }, 'The command line');
}
