import { EMPTY_POLICY } from '../../base/policy.ts';
import { messageOf } from '../../base/refusal.ts';
import { parseConfig, readConfig } from '../../config/read.ts';
import { openProject, type Project, rootFor } from '../project.ts';

/** Opens the project with the defaults in place of a damaged file, so that a typo switches no guard off. */
export function openDespiteFaults(cwd: string): { project: Project; notice?: string } {
  const root = rootFor(cwd);
  let notice: string | undefined;
  const orElse = <Value>(read: () => Value | undefined, fallback: () => Value): Value => {
    try {
      return read() ?? fallback();
    } catch (error) {
      notice = `agent-harness: ${messageOf(error)} Until then the hooks use the defaults.`;
      return fallback();
    }
  };
  const config = orElse(() => readConfig(root), parseConfig);
  const project = orElse(
    () => openProject(root, config),
    () => ({ root, config, policy: EMPTY_POLICY }),
  );
  return { project, notice };
}
