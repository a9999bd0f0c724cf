import { posix } from 'node:path';
import { PROFILE_FILE } from '../base/layout.ts';
import { withFrontmatter } from '../clients/frontmatter.ts';
import { commandLine, type Detection } from '../detect/detection.ts';
import type { Wanted } from '../plan/wanted.ts';
import type { Preset } from '../presets/preset.ts';
import type { Setup } from './pack.ts';
import { codeSpan } from './render.ts';

const MAX_LISTED_FOLDERS = 4;
/** The profile's share of what an install may add to each of Claude Code's requests. */
const MAX_ALWAYS_LOADED_BYTES = 1900;

/** What the profile says where no preset says more. */
const PLAIN: Required<Omit<Preset['profile'], 'look'>> = {
  keep: 'design, unclear requirements, security',
  handOff: 'well-scoped changes and their tests',
  risks: ['Public interfaces and stored data formats', 'Authentication and handling of untrusted input'],
  blockers: ['Changed behaviour without a test', 'A secret in the diff'],
  manualGates: ['Releasing, deploying and deleting data'],
};

export interface Fence {
  paths: string[];
  commands: string[];
}

/** The detected commands, one fence for each set of paths. */
export function verifyFences({ verify }: Detection): Fence[] {
  const fences = new Map<string, Fence>();
  for (const check of verify) {
    const paths = check.paths ?? [];
    const fence = fences.get(String(paths)) ?? { paths, commands: [] };
    fence.commands.push(commandLine(check));
    fences.set(String(paths), fence);
  }
  return [...fences.values()];
}

export function fenceText({ paths, commands }: Fence): string {
  const globs = paths.map((glob) => (/\s/.test(glob) ? `"${glob}"` : glob));
  return [['```sh verify', ...globs].join(' '), ...commands, '```'].join('\n');
}

function foldersOf({ detection }: Setup, { id }: Preset): string[] {
  return detection.stacks.filter((stack) => stack.id === id).map(({ dir }) => dir);
}

function stackLine(setup: Setup, preset: Preset): string {
  const dirs = foldersOf(setup, preset);
  if (dirs.includes('.')) return preset.label;
  const more = dirs.length - MAX_LISTED_FOLDERS;
  return `${preset.label} in ${dirs.slice(0, MAX_LISTED_FOLDERS).map(codeSpan).join(', ')}${more > 0 ? ` and ${more} more` : ''}`;
}

function runLine({ detection }: Setup, { id, label, profile: { look } }: Preset): string[] {
  const start = detection.stacks.find((stack) => stack.id === id && stack.start)?.start;
  if (look) return [`${start ? codeSpan(start) : label}: ${look}`];
  return start ? [codeSpan(start)] : [];
}

/** With several stacks, each one's risks stand under its name. */
function riskItems(presets: Preset[]): string[] {
  return presets.map(({ label, profile }) => [label, ...profile.risks].join('\n  - '));
}

/** A long profile waits for the first file that Claude Code opens, so a question that touches none is spared it. */
function deferredIfLong(text: string): string {
  const loaded = JSON.stringify(text.replace(/<!--[\s\S]*?-->/g, ''));
  return Buffer.byteLength(loaded) > MAX_ALWAYS_LOADED_BYTES ? withFrontmatter({ paths: ['**/*'] }, text) : text;
}

export function profileFile(setup: Setup): Wanted {
  const { detection, presets, render } = setup;
  const gather = (field: keyof typeof PLAIN): string[] => {
    const items = [...new Set(presets.flatMap(({ profile }) => profile[field] ?? []))];
    return items.length > 0 ? items : [PLAIN[field]].flat();
  };
  const work = (field: 'keep' | 'handOff'): string =>
    [...new Set(gather(field).flatMap((list) => list.split(', ')))].join(', ');
  const text = render(PROFILE_FILE, {
    stack: presets.map((preset) => stackLine(setup, preset)).join('; '),
    keep: work('keep'),
    handOff: work('handOff'),
    fences: verifyFences(detection).map(fenceText),
    runs: presets.flatMap((preset) => runLine(setup, preset)),
    risks: presets.length > 1 ? riskItems(presets) : gather('risks'),
    blockers: gather('blockers'),
    manualGates: gather('manualGates'),
  });
  return { kind: 'seed', path: PROFILE_FILE, text: deferredIfLong(text) };
}

export function checklistPath({ id }: Preset): string {
  return `.claude/rules/${id}-checklist.md`;
}

/** A stack's checklist, which Claude Code loads only with a file of that stack. */
export function checklistFiles(setup: Setup): Wanted[] {
  return setup.presets.flatMap((preset): Wanted[] => {
    if (!preset.checklist) return [];
    const { paths, items } = preset.checklist;
    const globs = foldersOf(setup, preset).flatMap((dir) => paths.map((glob) => posix.join(dir, glob)));
    const body = setup.render('.claude/rules/checklist.md', { label: preset.label, items });
    return [{ kind: 'managed', path: checklistPath(preset), text: withFrontmatter({ paths: globs }, body) }];
  });
}
