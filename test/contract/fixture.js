import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { commit, folder, harness, hook, installed, read, write } from '../support/project.js';

export const LOG = 'CLAUDE_CODE_HANDOFF.md';
export const PROFILE = '.claude/rules/project-collaboration-profile.md';
export const APPROVAL = { verdict: 'approve', findings: [] };

export const fence = (commands, globs = '') => `\`\`\`sh verify ${globs}\n${commands}\n\`\`\`\n`;
export const as = (agent) => ({ env: { AGENT_HARNESS_AGENT: agent } });

let template;

/** An installed and committed project whose verify passes. The install runs once for each test file. */
export function project(files = {}, dir = folder()) {
  template ??= installed({ 'src/cart.js': 'cart\n', 'docs/guide.md': 'guide\n', '.gitignore': 'out/\n' }, [
    '--agents',
    'claude,codex,gemini,opencode',
    '--without',
    'team',
  ]);
  cpSync(template, dir, { recursive: true });
  write(dir, { [PROFILE]: fence('git --version'), ...files });
  commit(dir, 'set up');
  return dir;
}

/** Runs a command that must succeed. */
export function must(dir, args, options) {
  const run = harness(dir, args, options);
  if (run.code !== 0) throw new Error(`${args.join(' ')} exited ${run.code}: ${run.output}`);
  return run;
}

/** Opens a handoff and returns its id. */
export function open(dir, { title = 'Add totals', to = 'codex', scope = ['src/**'], flags = [] } = {}) {
  const args = ['--title', title, '--to', to, '--scope', ...scope, '--done', 'totals add up', ...flags, '--json'];
  return JSON.parse(must(dir, ['handoff', 'new', ...args], as('claude')).stdout).id;
}

export const review = (dir, by, verdict = APPROVAL, options = {}) =>
  harness(dir, ['review', '--record', '--by', by], { input: JSON.stringify(verdict), ...options });

export function verifyAndApprove(dir, by = 'claude') {
  must(dir, ['verify']);
  must(dir, ['review', '--record', '--by', by], { input: JSON.stringify(APPROVAL) });
}

/** The gate's judgement, with its exit code and the names of the unmet conditions. */
export function gate(dir, ...args) {
  const { code, stdout, output } = harness(dir, ['gate', '--json', ...args]);
  if (code === 2) throw new Error(output);
  const judged = JSON.parse(stdout);
  return { ...judged, code, unmet: judged.conditions.filter(({ met }) => !met).map(({ name }) => name) };
}

export const shown = (dir) => JSON.parse(must(dir, ['handoff', 'show', '--json']).stdout).handoffs;

export function editLog(dir, from, to) {
  write(dir, { [LOG]: read(dir, LOG).replaceAll(from, to) });
}

export const briefing = (dir, client = 'claude', event = {}) =>
  hook(dir, client, { hook_event_name: 'SessionStart', source: 'startup', ...event }).reply.hookSpecificOutput
    .additionalContext;

/** The hook's answer to Claude Code's Write. */
export const claudeWrites = (dir, path, event = {}) =>
  hook(dir, 'claude', {
    hook_event_name: 'PreToolUse',
    tool_name: 'Write',
    tool_input: { file_path: join(dir, path), content: 'x' },
    ...event,
  }).reply.hookSpecificOutput ?? {};

/** The hook's answer to a patch from Codex. */
export const codexPatches = (dir, body, event = {}) =>
  hook(dir, 'codex', {
    hook_event_name: 'PreToolUse',
    tool_name: 'apply_patch',
    tool_input: { command: `*** Begin Patch\n${body}\n*** End Patch` },
    ...event,
  }).reply.hookSpecificOutput ?? {};
