// The profile and the log, which verify and the gate stand on.
import { join } from 'node:path';
import { tryGit } from '../base/git.ts';
import { PROFILE_FILE } from '../base/layout.ts';
import { commandFaults } from '../detect/command-faults.ts';
import { openHandoffs } from '../runtime/contract/log.ts';
import { parseCommandLine, parseFences } from '../runtime/contract/profile.ts';
import { findProgram } from '../runtime/process/program.ts';
import { parseShell } from '../shell/parse.ts';
import type { Examination } from './examination.ts';
import { error, type Finding, INSTALLER, notice } from './finding.ts';

const SHELL_WORDS = /^(?:cd|echo|exit|export|set|source|test|true|false|for|if|while|[.:[!{])$/;

function commandFindings({ view, env }: Examination, command: string, line: number): Finding[] {
  const place = { file: PROFILE_FILE, line };
  const { missing, hazards } = commandFaults(view.root, command);
  const parsed = parseCommandLine(command, 'linux');
  const [first] = parseShell(parsed.command)[0]?.words ?? [];
  const program = first && !first.dynamic && !SHELL_WORDS.test(first.text) ? first.text : undefined;
  const isAbsent =
    program && missing.length === 0 && !findProgram(program, env, undefined, join(view.root, parsed.dir));
  return [
    ...missing.map((cause) => error(`\`${command}\` cannot run: ${cause}`, 'Correct or delete that line.', place)),
    ...hazards.map((cause) => notice(`\`${command}\`: ${cause}`, 'Use a command that only checks, and ends.', place)),
    ...(isAbsent
      ? [notice(`\`${command}\` cannot run here: ${program} is not found.`, 'Install it, or correct that line.', place)]
      : []),
  ];
}

export function profileFaults(exam: Examination): Finding[] {
  const profile = exam.view.read(PROFILE_FILE);
  if (profile === undefined) {
    const fix = `Run: ${INSTALLER} --restore ${PROFILE_FILE}`;
    return [error('The profile is missing, so verify cannot pass.', fix, { file: PROFILE_FILE })];
  }
  const fences = parseFences(profile);
  if (fences.length === 0) {
    const fix = 'Put your check commands in a fence that opens with ```sh verify, one on each line.';
    return [notice('There is no verify fence, so verify cannot pass.', fix, { file: PROFILE_FILE })];
  }
  const lines = profile.split('\n');
  return fences.flatMap(({ commands, line }) =>
    commands.flatMap((command) => {
      const offset = lines.slice(line).findIndex((text) => text.trim().startsWith(command));
      return commandFindings(exam, command, line + offset + 1);
    }),
  );
}

/** Reading the log throws where it is damaged, or holds a merge conflict. */
export function logFaults({ view }: Examination): Finding[] {
  openHandoffs(view.root);
  return [];
}

export function gitFaults({ view }: Examination): Finding[] {
  if (tryGit(view.root, ['rev-parse', '--git-dir']) !== undefined) return [];
  const message = 'This is not a git repository, or git is not installed. Verify, review and the gate need both.';
  return [notice(message, 'Run: git init')];
}
