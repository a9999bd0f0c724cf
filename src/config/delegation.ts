import * as v from 'valibot';
import { CLIENT_IDS } from '../base/names.ts';
import { count, section, setting } from './fields.ts';

const positive = v.pipe(v.number(), v.integer(), v.minValue(1));
const amount = v.pipe(v.number(), v.minValue(0));

/** A model or an effort becomes an argument of a client, so it cannot look like a flag or hold a quote. */
const word = v.pipe(v.string(), v.regex(/^\w[\w.:/@+[\]-]*$/, 'Expected a name without spaces or quotes'));

export const routeSchema = v.strictObject({
  client: v.picklist(CLIENT_IDS),
  model: v.optional(word),
  effort: v.optional(word),
});
export type Route = v.InferOutput<typeof routeSchema>;

const routes = v.pipe(v.array(routeSchema), v.minLength(1));

/** Aliases and efforts only: a client maps them to its current models. */
export const DEFAULT_ROUTES: Record<string, Route[]> = {
  planning: [
    { client: 'claude', model: 'opus' },
    { client: 'codex', effort: 'high' },
    { client: 'gemini', model: 'pro' },
    { client: 'opencode' },
  ],
  execution: [
    { client: 'codex', effort: 'medium' },
    { client: 'claude', model: 'sonnet' },
    { client: 'gemini' },
    { client: 'opencode' },
  ],
  research: [
    { client: 'gemini', model: 'flash' },
    { client: 'claude', model: 'sonnet' },
    { client: 'codex', effort: 'medium' },
    { client: 'opencode' },
  ],
  review: [
    { client: 'codex', effort: 'high' },
    { client: 'claude' },
    { client: 'gemini', model: 'pro' },
    { client: 'opencode' },
  ],
  quick: [
    { client: 'codex', effort: 'low' },
    { client: 'claude', model: 'haiku' },
    { client: 'gemini', model: 'flash' },
    { client: 'opencode' },
  ],
};

export const categoriesSchema = v.record(
  v.pipe(v.string(), v.minLength(1)),
  v.strictObject({ routes: v.optional(routes), concurrency: v.optional(positive) }),
);

export const delegationSettings = {
  review: section({
    maxRounds: count(3, 'Reviews in a row that may ask for changes before the user must decide.'),
    maxDiffBytes: count(300_000, 'The largest diff that one reviewer call gets. A larger one is split.'),
    maxParts: count(6, 'The most calls that one review is split into. A diff that needs more is refused.'),
  }),
  routing: section({
    categories: setting(categoriesSchema, {}, 'Your own categories, and changes to the built-in ones.'),
    default: setting(
      routes,
      CLIENT_IDS.map((client) => ({ client })),
      'The routes of a category that names none.',
    ),
    concurrency: count(4, 'Delegates that may run at once in this checkout. The rest wait.'),
    timeoutSeconds: count(900, 'The deadline for one delegate or review, once it has a place.'),
    dailyCap: setting(
      v.strictObject({ calls: v.optional(amount), tokens: v.optional(amount), costUsd: v.optional(amount) }),
      {},
      "Refuse further calls once today's ledger reaches one of these.",
    ),
    opusplan: setting(v.boolean(), false, 'Set Claude Code to plan on Opus and edit on Sonnet, unless a model is set.'),
  }),
};
