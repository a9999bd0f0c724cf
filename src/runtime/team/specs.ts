import { join } from 'node:path';
import { HARNESS, SPECS_DIR } from '../../base/layout.ts';
import { Refusal } from '../../base/refusal.ts';
import { readBytes } from '../../base/text-file.ts';
import type { Project } from '../project.ts';
import { type SpecStatus, statusOf } from './spec-status.ts';

export interface Spec {
  name: string;
  /** From the project's root. */
  path: string;
  bytes: Buffer;
  status: SpecStatus;
}

export const MAX_SPEC_BYTES = 4 * 1024 * 1024;
const NAME = /^[\p{L}\p{N}][\p{L}\p{M}\p{N}._-]{0,63}$/u;
const WINDOWS_DEVICE = /^(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)/i;

export function specPath(name: string): string {
  return `${SPECS_DIR}/${name}.md`;
}

function isSpecName(name: string): boolean {
  return NAME.test(name) && !WINDOWS_DEVICE.test(name);
}

/** Takes `login`, `login.md` or the path that a shell completes. Spaces become dashes. */
export function specName(typed: string): string {
  const name = typed
    .replace(/^(?:.*[\\/])?\.agent-harness[\\/]specs[\\/]/, '')
    .replace(/\.md$/, '')
    .replaceAll(' ', '-');
  if (isSpecName(name)) return name;
  throw new Refusal(`"${typed}" cannot name a spec. Use up to 64 letters, digits and dashes, as in password-reset.`);
}

/** The spec in this file of the specs folder; undefined for the template and any other file. */
export function specInFile(root: string, file: string): Spec | undefined {
  const name = file.slice(0, -'.md'.length);
  if (!file.endsWith('.md') || !isSpecName(name)) return undefined;
  const path = specPath(name);
  const bytes = readBytes(join(root, path), MAX_SPEC_BYTES);
  return bytes && { name, path, bytes, status: statusOf(name, bytes) };
}

export function openSpec(root: string, typed: string): Spec {
  const name = specName(typed);
  const spec = specInFile(root, `${name}.md`);
  if (!spec) throw new Refusal(`${specPath(name)} does not exist. \`${HARNESS} spec list\` shows the open specs.`);
  return spec;
}

/** The path of a spec that a person confirmed as it now stands. Any other is refused. */
export function confirmedSpec({ root }: Project, typed: string): string {
  const { name, path, status } = openSpec(root, typed);
  if (status.state === 'confirmed') return path;
  const cause = status.lapsed ? 'a draft: its text is not the one that was confirmed' : 'a draft, not yet confirmed';
  throw new Refusal(`${path} is ${cause}. A person confirms it with \`${HARNESS} spec confirm ${name}\`.`);
}
