import { basename, dirname, join } from 'node:path';
import { writeAtomically } from '../../base/atomic-file.ts';
import { HARNESS, SPECS_DIR } from '../../base/layout.ts';
import { type Invocation, invocations } from '../../shell/invocations.ts';
import type { Syntax } from '../../shell/syntax.ts';
import { inlineScript } from '../hooks/edited-files.ts';
import { DRAFT, withStatus } from './spec-status.ts';
import { specInFile } from './specs.ts';

const ONLY_PRINTS = new Set(['echo', 'printf', 'write-host', 'write-output', 'grep', 'rg']);
const IN_SCRIPT = /harness\.cjs\W{1,20}spec\W{1,20}confirm\b/;

/** Any program counts, since the runtime may be behind a variable, an alias or a package script. */
function confirms(call: Invocation): boolean {
  const { program, args } = call;
  if (ONLY_PRINTS.has(program) || args.includes('--help')) return false;
  const words = args.filter((arg) => !arg.startsWith('-'));
  // The name may come from `xargs`, so it is required only where nothing else shows that this is the runtime.
  const needed = words.some((word) => /harness/.test(word)) ? 2 : 3;
  if (words.some((word, at) => word === 'spec' && words[at + 1] === 'confirm' && at + needed <= words.length))
    return true;
  return IN_SCRIPT.test(inlineScript(call));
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
