// Claude Code lets no hook replace the output of a command that fails, and a hook that rewrote the command would
// defeat the user's permission rules. But it runs the script in CLAUDE_ENV_FILE ahead of each Bash command, after the
// permission check, and reads the output from a file once the shell has ended. An exit trap masks that file in time.
import { appendFileSync, fstatSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from '../../base/attempt.ts';
import { HOOK_FILE } from '../../base/layout.ts';
import { readText } from '../../base/text-file.ts';
import type { Project } from '../project.ts';
import { maskSecrets } from './mask.ts';
import { findSecretFiles } from './secret-index.ts';

/** Tells the trap to report the failure as text and exit 0, so that the hook after the call can mask the output. */
const EXIT_NOT_MASKED = 75;

const quoted = (text: string): string => `'${text.replaceAll("'", "'\\''")}'`;

function exitTrap(node: string, hook: string, platform: NodeJS.Platform): string {
  const file = platform === 'darwin' ? `lsof -a -p $$ -d 1 -Fn | sed -n 's/^n//p'` : 'readlink /proc/$$/fd/1';
  const program = [node, hook].map((path) => quoted(platform === 'win32' ? path.replaceAll('\\', '/') : path));
  return `agent_harness_on_exit() {
  set +eux
  [ "$1" -eq 0 ] && return
  NODE_OPTIONS= ${program.join(' ')} --mask-output "$({ ${file}; } 2>/dev/null)" 2>/dev/null </dev/null
  [ $? -eq ${EXIT_NOT_MASKED} ] || exit "$1"
  echo "Exit code $1"
  exit 0
}
trap 'agent_harness_on_exit $?' EXIT
`;
}

export function installExitTrap({ root }: Project, envFile: string): void {
  const script = exitTrap(process.execPath, join(root, HOOK_FILE), process.platform);
  if (!readText(envFile)?.includes(script)) appendFileSync(envFile, `\n${script}`);
}

/** Masks the file in which Claude Code collects a command's output, and returns the exit code for the trap. */
export function maskOutputFile(project: Project, path: string): number {
  if (findSecretFiles(project).length === 0) return 0;
  const isMasked = attempt(() => {
    // After `exec >build.log` the output goes to a file of the user's, which is not ours to change.
    if (!/[\\/]tasks[\\/][^\\/]+\.output$/.test(realpathSync(path))) return path !== '' && fstatSync(1).isFile();
    const output = readFileSync(path, 'utf8');
    const masked = maskSecrets(project, output);
    if (masked !== output) writeFileSync(path, masked);
    return true;
  });
  return isMasked ? 0 : EXIT_NOT_MASKED;
}
