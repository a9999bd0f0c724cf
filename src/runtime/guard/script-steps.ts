import { dirname, join } from 'node:path';
import { attempt } from '../../base/attempt.ts';
import { readJson, readText } from '../../base/text-file.ts';
import { type ScriptCall, scriptCall } from '../../shell/package-scripts.ts';
import { projectPath } from '../project.ts';
import { enter, pathOf, pathsOf, type Step, stepsOf } from './shell-call.ts';

interface Manifest {
  name?: string;
  scripts?: Record<string, unknown>;
  workspaces?: string[] | { packages?: string[] };
}

const MAX_SCRIPT_BYTES = 256 * 1024;
const MAX_SCRIPTS = 500;

/** The steps with, after each, those of the package scripts and plain shell scripts that it starts. */
export function withScripts(steps: Step[], root: string, seen: Set<string> = new Set()): Step[] {
  return steps.flatMap((step) => {
    const inner = [...packageScripts(step, root), ...shellScript(step, root)].flatMap(({ command, cwd }) => {
      const key = `${cwd}\0${command}`;
      if (seen.has(key) || seen.size >= MAX_SCRIPTS) return [];
      seen.add(key);
      return withScripts(stepsOf({ kind: 'shell', command, syntax: 'posix', cwd }), root, seen);
    });
    return [step, ...inner];
  });
}

function packageScripts(step: Step, root: string): { command: string; cwd: string }[] {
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
function shellScript({ program, path, args, cwd }: Step, root: string): { command: string; cwd: string }[] {
  const typed = /^(?:ba|z|da)?sh$/.test(program) ? args.find((arg) => arg[0] !== '-') : program.endsWith('.sh') && path;
  const file = typed && pathOf(cwd, typed);
  const command = file && projectPath(root, file) && attempt(() => readText(file, MAX_SCRIPT_BYTES));
  return command && !/^\s*case\s|^\s*(?:el)?if\s.*\$\{?1.*=|^\s*"?\$[@1]/m.test(command) ? [{ command, cwd }] : [];
}
