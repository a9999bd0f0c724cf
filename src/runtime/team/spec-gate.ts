import { basename, dirname, join } from 'node:path';
import { writeAtomically } from '../../base/atomic-file.ts';
import { HARNESS, SPECS_DIR } from '../../base/layout.ts';
import { type Invocation, invocations } from '../../shell/invocations.ts';
import type { Syntax } from '../../shell/syntax.ts';
import { DRAFT, withStatus } from './spec-status.ts';
import { specInFile } from './specs.ts';

const ONLY_PRINTS = new Set(['echo', 'printf', 'write-host', 'write-output', 'grep', 'rg', 'git']);
const RUNS_SCRIPT = /^(?:node|bun|deno|python[\d.]*|ruby|perl)$/;
const IN_SCRIPT = /harness\.cjs\W{1,20}spec\W{1,20}confirm\b/;

/** Any program counts, since the runtime may be behind a variable, an alias or a package script. */
function confirms({ program, args, redirects }: Invocation): boolean {
  if (ONLY_PRINTS.has(program)) return false;
  if ([program, ...args].some((word, at) => word === 'spec' && args[at] === 'confirm')) return true;
  return (
    RUNS_SCRIPT.test(program) &&
    [...args, ...redirects.map(({ body = '' }) => body)].some((text) => IN_SCRIPT.test(text))
  );
}

export function confirmsSpec(command: string, syntax: Syntax): boolean {
  return invocations(command, syntax).some(confirms);
}

/** Corrects the status line of each edited spec that still claims a confirmation, and says so. */
export function reopenSpecs(root: string, files: string[]): string {
  const notes: string[] = [];
  for (const file of files) {
    const spec = dirname(file) === join(root, SPECS_DIR) ? specInFile(root, basename(file)) : undefined;
    if (spec?.status.state !== 'draft' || !spec.status.lapsed) continue;
    writeAtomically(file, withStatus(spec.bytes, DRAFT));
    notes.push(
      `${spec.path} is a draft after this edit. Ask the user to run \`${HARNESS} spec confirm ${spec.name}\`.`,
    );
  }
  return notes.join('\n');
}
