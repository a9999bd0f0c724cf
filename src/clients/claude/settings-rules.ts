// The settings that Claude Code validates. One bad value makes it drop the whole file, deny rules and hooks included.
import * as v from 'valibot';
import { error, type Finding, notice } from '../../doctor/finding.ts';
import { entriesAt } from '../../doctor/settings-file.ts';
import type { JsonObject } from '../../formats/json-value.ts';

const list = v.array(v.unknown());
/** Valibot takes an array for an object. */
const notList = v.custom((value) => !Array.isArray(value), 'Expected an object but received an array');
const group = (entries: v.ObjectEntries): v.GenericSchema => v.pipe(notList, v.partial(v.looseObject(entries)));
const each = (keys: string, schema: v.GenericSchema): v.ObjectEntries =>
  Object.fromEntries(keys.split(' ').map((key) => [key, schema]));

const SETTINGS = group({
  ...each('model outputStyle apiKeyHelper', v.string()),
  ...each('includeCoAuthoredBy enableAllProjectMcpServers alwaysThinkingEnabled disableAllHooks', v.boolean()),
  ...each('enabledMcpjsonServers disabledMcpjsonServers', list),
  ...each('env enabledPlugins', group({})),
  cleanupPeriodDays: v.number(),
  permissions: group({
    ...each('allow ask deny additionalDirectories', list),
    defaultMode: v.picklist(['acceptEdits', 'auto', 'bypassPermissions', 'default', 'dontAsk', 'manual', 'plan']),
  }),
  sandbox: group({ enabled: v.boolean() }),
  statusLine: v.looseObject({ type: v.literal('command'), command: v.string() }),
});

const timeout = v.optional(v.pipe(v.number(), v.gtValue(0)));
const HOOK = v.variant('type', [
  v.looseObject({ type: v.literal('command'), command: v.string(), args: v.optional(v.array(v.string())), timeout }),
  v.looseObject({ type: v.picklist(['prompt', 'agent']), prompt: v.string(), timeout }),
  v.looseObject({ type: v.picklist(['http', 'mcp_tool']), timeout }),
]);
const EVENT = v.array(v.looseObject({ matcher: v.optional(v.string()), hooks: v.array(HOOK) }));

/** A bad entry under any other event is only skipped. */
const GUARDING_EVENTS = ['PreToolUse', 'PermissionRequest'];

function issuesOf(schema: v.GenericSchema, value: unknown, prefix: string[]): string[] {
  return (v.safeParse(schema, value).issues ?? []).map((issue) => {
    const key = [...prefix, ...(issue.path ?? []).map((step) => step.key)].join('.');
    return issue.received === 'undefined' ? `"${key}" is missing` : `"${key}" is wrong (${issue.message})`;
  });
}

export function settingsFaults(settings: JsonObject, file: string): Finding[] {
  const dropsFile = (issue: string): Finding =>
    error(
      `${issue}, so Claude Code drops the whole file, our hooks and deny rules included.`,
      'Correct or delete it.',
      {
        file,
      },
    );
  const skipsEntry = (issue: string): Finding =>
    notice(`${issue}, so Claude Code skips that hook.`, 'Correct or delete it.', { file });
  return [
    ...issuesOf(SETTINGS, settings, []).map(dropsFile),
    ...entriesAt(settings, 'hooks').flatMap(([event, groups]) =>
      issuesOf(EVENT, groups, ['hooks', event]).map(GUARDING_EVENTS.includes(event) ? dropsFile : skipsEntry),
    ),
  ];
}
