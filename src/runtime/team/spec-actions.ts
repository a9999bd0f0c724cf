import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { writeAtomically } from '../../base/atomic-file.ts';
import { tryGit } from '../../base/git.ts';
import { HARNESS, SPECS_DIR } from '../../base/layout.ts';
import { EXIT_DONE, EXIT_FAILED, Refusal } from '../../base/refusal.ts';
import { removeFile } from '../../base/removal.ts';
import { readText } from '../../base/text-file.ts';
import { report } from '../command.ts';
import { callingAgent, isDelegate } from '../contract/agents.ts';
import { timestamp } from '../contract/wording.ts';
import { SPEC_TEMPLATE_FILE } from './layout.ts';
import { untouchedDocs } from './spec-docs.ts';
import { DRAFT, type SpecStatus, withConfirmation, withStatus } from './spec-status.ts';
import { MAX_SPEC_BYTES, openSpec, specInFile, specName, specPath } from './specs.ts';

function specFiles(root: string): string[] {
  return existsSync(join(root, SPECS_DIR)) ? readdirSync(join(root, SPECS_DIR)).sort() : [];
}

function describeStatus(status: SpecStatus): string {
  if (status.state === 'confirmed') return `confirmed by ${status.by} at ${status.at}`;
  return status.lapsed ? 'draft (its text is not the one that was confirmed)' : 'draft';
}

export function newSpec(root: string, typed: string, json?: boolean): number {
  const name = specName(typed);
  // Two names that differ only in case are one file on a teammate's Windows or macOS.
  const taken = specFiles(root).find((file) => file.toLowerCase() === `${name}.md`.toLowerCase());
  if (taken) throw new Refusal(`${SPECS_DIR}/${taken} already exists. Edit it, or choose another name.`);
  const template = readText(join(root, SPEC_TEMPLATE_FILE), MAX_SPEC_BYTES) ?? '# {{name}}\n\n';
  const path = specPath(name);
  writeAtomically(join(root, path), withStatus(Buffer.from(template.replace(/\{\{ *name *\}\}/g, name)), DRAFT));
  const text = `Created the draft ${path}.\nOnce it is written, a person runs: ${HARNESS} spec confirm ${name}`;
  report(json, { name, path, state: 'draft' }, text);
  return EXIT_DONE;
}

/**
 * Claude Code's hook has put the call to the user by now. The other clients' hooks cannot ask, and may not be
 * approved yet, and a delegate has no user at all.
 */
function refuseUnaskedAgent(name: string): void {
  if ((callingAgent() ?? 'claude') === 'claude' && !isDelegate()) return;
  throw new Refusal(
    `Only a person confirms a spec, and this is an agent's shell. Ask the user to run \`${HARNESS} spec confirm ${name}\` in their own terminal.`,
  );
}

export function confirmSpec(root: string, typed: string, json?: boolean): number {
  const { name, path, bytes, status } = openSpec(root, typed);
  refuseUnaskedAgent(name);
  // A status line in UTF-8 would make a UTF-16 file, as Windows PowerShell writes them, unreadable.
  if (bytes.includes(0)) throw new Refusal(`${path} is not UTF-8 text. Save it as UTF-8.`);
  if (status.state === 'draft') {
    const by = tryGit(root, ['config', 'user.name'])?.replace(/\s+/g, ' ').trim() || 'the user';
    writeAtomically(join(root, path), withConfirmation(name, bytes, by, timestamp()));
  }
  const confirmed = openSpec(root, name).status;
  report(
    json,
    { name, path, ...confirmed },
    `${path} is ${describeStatus(confirmed)}. An edit makes it a draft again.`,
  );
  return EXIT_DONE;
}

/** Moves the spec to `done/`, where it stays as a record and nothing builds from it. */
export function finishSpec(root: string, typed: string, json?: boolean, docsUnchanged?: boolean): number {
  const spec = openSpec(root, typed);
  const { name, status } = spec;
  const docs = docsUnchanged ? [] : untouchedDocs(root, spec);
  if (docs.length > 0) {
    const text = `${spec.path} lists docs that are missing or unchanged: ${docs.join(', ')}.\nUpdate them or, if they are already in step, add --docs-unchanged.`;
    report(json, { name, path: spec.path, state: status.state, docs }, text);
    return EXIT_FAILED;
  }
  let path = specPath(`done/${name}`);
  for (let copy = 2; existsSync(join(root, path)); copy++) path = specPath(`done/${name}-${copy}`);
  writeAtomically(join(root, path), withStatus(spec.bytes, `done at ${timestamp()}, ${describeStatus(status)}`));
  removeFile(join(root, spec.path));
  report(json, { name, path, state: 'done' }, `Retired the spec to ${path}.`);
  return EXIT_DONE;
}

export function listSpecs(root: string, json?: boolean): number {
  const specs = specFiles(root).flatMap((file) => specInFile(root, file) ?? []);
  const lines = specs.map(({ name, status }) => `${name}: ${describeStatus(status)}`);
  const rows = specs.map(({ name, path, status }) => ({ name, path, ...status }));
  report(json, rows, lines.join('\n') || `No open specs. Start one with: ${HARNESS} spec new <name>`);
  return EXIT_DONE;
}
