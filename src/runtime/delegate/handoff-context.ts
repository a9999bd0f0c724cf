import type { Handoff } from '../contract/handoff.ts';
import { handoffText } from '../contract/log.ts';
import { maskSecrets } from '../guard/mask.ts';
import type { Project } from '../project.ts';

/** A handoff as another vendor's model gets it, which has no use for people's e-mail addresses or a pasted secret. */
export function handoffForModel(project: Project, handoff: Handoff): string {
  const lines = maskSecrets(project, handoffText(handoff)).split('\n');
  return lines
    .filter((line) => !(line.includes('Owners') && handoff.owners.some((owner) => line.includes(owner))))
    .join('\n');
}
