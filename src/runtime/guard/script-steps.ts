import { dirname, join } from 'node:path';
import { attempt } from '../../base/attempt.ts';
import { readJson, readText } from '../../base/text-file.ts';
import { runnerCall } from '../../detect/scripts/calls.ts';
import { openTree } from '../../detect/tree.ts';
import { packageCommand, type ScriptCall, scriptCall } from '../../shell/package-scripts.ts';
import { programName } from '../../shell/wrappers.ts';
import { projectPath } from '../project.ts';
import { enter, isRehearsal, pathOf, pathsOf, type ShellCall, type Step, stepsOf } from './shell-call.ts';

interface Manifest {
  name?: string;
  scripts?: Record<string, unknown>;
  workspaces?: string[] | { packages?: string[] };
}

type Script = Pick<ShellCall, 'command' | 'cwd'> & Partial<Pick<ShellCall, 'syntax'>>;

const MAX_SCRIPT_BYTES = 256 * 1024;
const MAX_SCRIPTS = 500;

/** The steps with, after each, those of the package scripts, make targets, just recipes and shell scripts that it starts. */
export function withScripts(steps: Step[], root: string, seen: Set<string> = new Set()): Step[] {
  return steps.flatMap((step) => {
    const scripts = [...packageScripts(step, root), ...runnerTasks(step, root), ...shellScript(step, root)];
    const inner = scripts.flatMap(({ command, cwd, syntax = 'posix' }) => {
      const key = `${cwd}\0${command}`;
      if (seen.has(key) || seen.size >= MAX_SCRIPTS) return [];
      seen.add(key);
      return withScripts(stepsOf({ kind: 'shell', command, syntax, cwd }), root, seen);
    });
    return [step, ...packageProgram(step), ...inner];
  });
}

/** pnpm, Yarn and Bun run an installed program by its name alone: `pnpm changeset publish`. */
function packageProgram(step: Step): Step[] {
  const operands = step.program === 'npm' ? [] : (packageCommand(step)?.operands ?? []);
  const name = operands[operands[0] === 'exec' ? 1 : 0];
  if (!name) return [];
  const from = step.args.indexOf(name) + 1;
  return [{ ...step, program: programName(name), args: step.args.slice(from), words: step.words.slice(from) }];
}

function runnerTasks(step: Step, root: string): Script[] {
  const { program, args, cwd } = step;
  if ((program !== 'make' && program !== 'just') || isRehearsal(step) || args.includes('-n')) return [];
  const tree = openTree(root);
  // just looks for its file in the folders above too.
  const dirs = [projectPath(root, cwd) || '.', ...(program === 'just' ? ['.'] : [])];
  const tasks = dirs.map((dir) => runnerCall(tree, dir, program, args).tasks).find(({ length }) => length > 0) ?? [];
  return tasks.map(({ dir, script }) => ({ command: script, cwd: join(root, dir) }));
}

function packageScripts(step: Step, root: string): Script[] {
  const call = scriptCall(step);
  if (!call) return [];
  const rehearsal = step.args.includes('--dry-run') ? ' --dry-run' : '';
  const isCalled = (script: string): boolean =>
    call.names.some((name) =>
      name.includes('*')
        ? script.startsWith(name.split('*')[0] as string)
        : [name, `pre${name}`, `post${name}`].includes(script),
    );
  return packagesOf(call, enter(step.cwd, call.dir ?? '.'), root).flatMap((cwd) =>
    Object.entries(manifestIn(cwd)?.scripts ?? {})
      .filter(([script]) => isCalled(script))
      .map(([, command]) => ({ command: `${command}${rehearsal}`, cwd })),
  );
}

function manifestIn(dir: string): Manifest | undefined {
  return attempt(() => readJson(join(dir, 'package.json')) as Manifest | undefined);
}

function packagesOf({ workspaces, filters }: ScriptCall, cwd: string, root: string): string[] {
  let nearest = cwd;
  while (!manifestIn(nearest) && nearest !== root && nearest !== dirname(nearest)) nearest = dirname(nearest);
  if (!workspaces) return [nearest];
  const members = [...new Set([nearest, root])].flatMap((dir) => {
    const listed = manifestIn(dir)?.workspaces;
    const yaml = attempt(() => readText(join(dir, 'pnpm-workspace.yaml'))) ?? '';
    const globs = [
      ...((Array.isArray(listed) ? listed : listed?.packages) ?? []),
      ...(yaml.match(/(?<=^[ \t]*-[ \t]*['"]?|[[,][ \t]*['"])[\w.*@][^\s'"#]*/gm) ?? []),
    ];
    const patterns = globs.flatMap((glob) => (glob.endsWith('**') ? [glob, `${glob}/*`] : glob));
    return patterns.flatMap((text) => pathsOf(dir, { text, glob: true }));
  });
  const named = filters.map((filter) =>
    members.find((dir) => dir === pathOf(cwd, filter) || manifestIn(dir)?.name === filter),
  );
  return named.length > 0 && named.every((dir) => dir !== undefined) ? named : members;
}

/** A script that branches on its arguments may publish in one branch only, so it is not followed. */
const BRANCHES = /^\s*(?:case\s|[Ss]witch\b|(?:el)?if\s.*\$\{?1.*=|"?\$[@1])/m;

function shellScript({ program, path, args, cwd }: Step, root: string): Script[] {
  const byShell = /^(?:(?:ba|z|da)?sh|pwsh|powershell)$/.test(program);
  if (byShell && args[0] === '-n') return [];
  const isScript = /\.(?:sh|ps1)$|(?:^|[\\/])(?:bin|scripts?)[\\/][\w-]+$/.test(path);
  const typed = byShell
    ? (args.find((arg) => /\.ps1$/.test(arg)) ?? args.find((arg) => arg[0] !== '-'))
    : isScript && path;
  const file = typed && pathOf(cwd, typed);
  const command = file && projectPath(root, file) && attempt(() => readText(file, MAX_SCRIPT_BYTES));
  if (!command || BRANCHES.test(command)) return [];
  if (file.endsWith('.ps1')) return [{ command, cwd, syntax: 'powershell' }];
  return byShell || file.endsWith('.sh') || /^#!.*\b(?:ba|z|da)?sh\b/.test(command) ? [{ command, cwd }] : [];
}
