import { execFileSync, spawn } from 'node:child_process';
import { cpSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { CHECKOUT, ENV, folder, INSTALLER, installer, node, read, tree, write } from '../support/project.js';

export const SETTINGS = '.claude/settings.json';
export const PROFILE = '.claude/rules/project-collaboration-profile.md';
export const LOG = 'CLAUDE_CODE_HANDOFF.md';
export const CONFIG = '.agent-harness/config.json';
export const LOCK = '.agent-harness/lock.json';
export const REVIEWER = '.claude/agents/cross-reviewer.md';
export const EVERYTHING = ['--agents', 'claude,codex,gemini,opencode', '--with', 'routing,workflows,hud'];

/** Runs a build of the installer with --json, expects this exit code, and returns the report. */
export function run(dir, args = [], { code = 0, program = INSTALLER } = {}) {
  const result = node(dir, [program, ...args, '--json']);
  expect(result.code, result.output).toBe(code);
  return JSON.parse(result.stdout);
}

/** Expects exit code 2 with nothing written and no stack trace, and returns the message. */
export function refusal(dir, args = []) {
  const before = tree(dir);
  const { code, stderr, output } = installer(dir, args);
  expect(code, output).toBe(2);
  expect(stderr).not.toMatch(/^\s+at /m);
  expect(tree(dir)).toEqual(before);
  return stderr;
}

/** Starts the installer with its standard input left open. */
export function start(dir, args = [], { preload, env } = {}) {
  const child = spawn(process.execPath, [...(preload ? ['--require', preload] : []), INSTALLER, ...args], {
    cwd: dir,
    env: { ...ENV, ...env },
  });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream.on('data', (chunk) => {
      output += chunk;
    });
  }
  const ended = new Promise((resolve) => child.on('close', (code) => resolve({ code, output })));
  return { child, ended, output: () => output };
}

/** A script for `node --require`. */
export const script = (source) => join(folder({ 'preload.cjs': source }), 'preload.cjs');

export const edit = (dir, path, change) => write(dir, { [path]: change(read(dir, path)) });

export function editJson(dir, path, change) {
  const value = JSON.parse(read(dir, path));
  change(value);
  write(dir, { [path]: value });
}

export const link = (dir, path, target, type = 'file') => symlinkSync(target, join(dir, path), type);
export const paths = (list) => list.map(({ path }) => path);
export const blocksIn = (text) => text.split('agent-harness:start').length - 1;

/** A real build at another version, whose templates are ours after `changes`. Returns its entry file. */
export function build(version, changes) {
  const dir = folder();
  cpSync(join(CHECKOUT, 'templates'), join(dir, 'templates'), { recursive: true });
  for (const [path, change] of Object.entries(changes)) edit(dir, `templates/${path}.hbs`, change);
  const flags = ['--templates', join(dir, 'templates'), '--out', join(dir, 'dist'), '--version', version];
  execFileSync(process.execPath, [join(CHECKOUT, 'scripts', 'build.mjs'), ...flags]);
  return join(dir, 'dist', 'cli.cjs');
}
