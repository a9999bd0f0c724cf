import { isUtf8 } from 'node:buffer';
import { readFileSync, realpathSync, statSync } from 'node:fs';
import { CONFIG_FILE } from '../../../base/layout.ts';
import { messageOf } from '../../../base/refusal.ts';
import { secretMatcher } from '../../../base/secret-files.ts';
import type { Reply } from '../../hooks/event.ts';
import { type Project, projectPath, secretFilesOf } from '../../project.ts';
import { readSessionState, writeSessionState } from '../../session-state.ts';
import { isHarnessFile } from '../layout.ts';
import type { Job } from './fixer.ts';
import { foldersOf } from './folders.ts';
import { type Tool, toolsFor } from './tools.ts';

const MAX_FILE_BYTES = 2 * 1024 * 1024;
const MAX_ERRORS = 8;
const MAX_ERROR_CHARACTERS = 200;

interface Outcome {
  changedBy: string[];
  errors: string[];
  failures: { name: string; cause: string }[];
}

function isFixable(project: Project, file: string, path: string): boolean {
  const stats = statSync(file, { throwIfNoEntry: false });
  return (
    stats?.isFile() === true &&
    stats.size <= MAX_FILE_BYTES &&
    projectPath(realpathSync(project.root), realpathSync(file)) !== undefined &&
    // An error may quote the file.
    !secretMatcher(secretFilesOf(project))(path) &&
    // The tools would replace the bytes that they cannot decode.
    isUtf8(readFileSync(file))
  );
}

function jobFor(root: string, file: string, { command, home }: Tool, deadline: number): Job {
  const run: Job['run'] = async (args, { cwd = home, input } = {}) => {
    const { runChild } = await import('../../process/child.ts');
    // rustup's stand-in for rustfmt would download a pinned toolchain that is missing.
    const env = { ...process.env, NO_COLOR: '1', FORCE_COLOR: undefined, RUSTUP_AUTO_INSTALL: '0' };
    const timeoutMs = deadline - Date.now();
    const result = timeoutMs > 0 ? await runChild({ command, args, cwd, env, input, timeoutMs }) : undefined;
    if (result?.ending === 'exited') return result;
    if (result && result.ending !== 'timeout') throw new Error(`the run was ${result.ending.replace('-', ' ')}`);
    throw new Error('it did not finish within team.fixTimeoutSeconds');
  };
  return { root, file, home, folders: foldersOf(root, file), text: readFileSync(file, 'utf8'), run };
}

async function fixFile(root: string, file: string, tools: Tool[], deadline: number): Promise<Outcome> {
  const changedBy = new Set<string>();
  const failures: Outcome['failures'] = [];
  const reports = new Map<Tool, { errors: string[]; text: string }>();
  const apply = async (tool: Tool): Promise<void> => {
    const { name, fix } = tool.fixer;
    const job = jobFor(root, file, tool, deadline);
    const errors = await fix(job).catch((error: unknown) => {
      failures.push({ name, cause: messageOf(error) });
      return [];
    });
    const text = readFileSync(file, 'utf8');
    if (text !== job.text) changedBy.add(name);
    reports.set(tool, { errors: errors.map((error) => `${name}, ${error}`), text });
  };
  for (const tool of tools) await apply(tool);
  // A later tool may have moved or mended the lines that an earlier one reported.
  for (const [tool, { errors, text }] of [...reports]) {
    if (errors.length > 0 && text !== readFileSync(file, 'utf8')) await apply(tool);
  }
  return { changedBy: [...changedBy], errors: [...reports.values()].flatMap(({ errors }) => errors), failures };
}

/** A tool that is broken or slow fails on every edit, so the user hears of it once in a conversation. */
function failureNotice(root: string, session: string, failures: Outcome['failures']): string | undefined {
  if (failures.length === 0) return undefined;
  const told = readSessionState<string[]>(root, session, 'fixers') ?? [];
  const failure = failures.find(({ name }) => !told.includes(name));
  if (!failure) return undefined;
  writeSessionState(root, session, 'fixers', [...told, failure.name]);
  return `agent-harness: ${failure.name} could not fix the edited file: ${failure.cause}\nRepair it, or switch off hooks.fixOnEdit in ${CONFIG_FILE}.`;
}

function errorLines(errors: string[]): string[] {
  if (errors.length === 0) return [];
  const more = errors.length - MAX_ERRORS;
  return [
    'Errors remain. Fix those that your change caused; an import that your next edit uses can stay.',
    ...errors.slice(0, MAX_ERRORS).map((error) => `- ${error.replace(/\s+/g, ' ').slice(0, MAX_ERROR_CHARACTERS)}`),
    ...(more > 0 ? [`- and ${more} more`] : []),
  ];
}

/** Runs the project's own fixers on the files of one edit, under one deadline. */
export async function fixOnEdit(project: Project, session: string, written: string[]): Promise<Reply> {
  const { root, config } = project;
  const deadline = Date.now() + config.team.fixTimeoutSeconds * 1000;
  const changes: string[] = [];
  const errors: string[] = [];
  const failures: Outcome['failures'] = [];
  for (const file of new Set(written)) {
    const path = projectPath(root, file);
    if (!path || isHarnessFile(path)) continue;
    const tools = toolsFor(root, file);
    if (tools.length === 0 || !isFixable(project, file, path)) continue;
    const outcome = await fixFile(root, file, tools, deadline);
    if (outcome.changedBy.length > 0) changes.push(`${path} (${outcome.changedBy.join(', ')})`);
    errors.push(...outcome.errors.map((error) => `${path}: ${error}`));
    failures.push(...outcome.failures);
  }
  const rewritten =
    changes.length > 0 ? [`Fixed after your edit, so read before editing again: ${changes.join(', ')}.`] : [];
  return { context: [...rewritten, ...errorLines(errors)].join('\n'), notice: failureNotice(root, session, failures) };
}
