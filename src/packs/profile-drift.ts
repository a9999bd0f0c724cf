import { PROFILE_FILE } from '../base/layout.ts';
import { messageOf } from '../base/refusal.ts';
import { parseCommandLine, parseFences } from '../runtime/contract/profile.ts';
import type { Setup } from './pack.ts';
import { fenceText, verifyFences } from './profile.ts';

type Project = Omit<Setup, 'render'>;

/** What detection finds and the profile lacks, as lines to add. The profile is the user's, so we only show them. */
export function profileDrift(project: Project): string[] {
  const profile = project.view.read(PROFILE_FILE);
  if (profile === undefined) return [];
  try {
    return [...newStacks(project, profile), ...newCommands(project, profile)];
  } catch (error) {
    return [messageOf(error)];
  }
}

function indented(lines: string[]): string {
  return lines.join('\n').replace(/^/gm, '  ');
}

function newStacks({ presets }: Project, profile: string): string[] {
  const words = (text: string): string =>
    ` ${text
      .toLowerCase()
      .match(/[a-z\d#+]+/g)
      ?.join(' ')} `;
  const prose = words(profile);
  return presets
    .filter(({ id, label }) => !prose.includes(words(label)) && !prose.includes(words(id)))
    .map(({ label, profile: { risks, blockers = [], manualGates = [] } }) => {
      const lines = [
        `Stack: ${label}.`,
        ...risks.map((text) => `- Risk area: ${text}`),
        ...blockers.map((text) => `- Merge blocker: ${text}`),
        ...manualGates.map((text) => `- Manual gate: ${text}`),
      ];
      return `The project uses ${label}, which ${PROFILE_FILE} does not name. Lines to add:\n${indented(lines)}`;
    });
}

/** `npm run test -- --ci` and `npm run lint && npm test` both hold `npm test`. */
function holds(line: string, wanted: string): boolean {
  const [held, sought] = [line, wanted].map((text) => {
    const { dir, command } = parseCommandLine(text, 'linux');
    return { dir, words: ` ${command.replace(/\b(npm|pnpm|yarn) run /g, '$1 ').replace(/\s+/g, ' ')} ` };
  });
  return held?.dir === sought?.dir && held?.words.includes(sought?.words ?? '') === true;
}

function newCommands({ detection }: Project, profile: string): string[] {
  const fences = parseFences(profile);
  // Commenting a command out is how the user declines it.
  const declined = [...profile.matchAll(/^[ \t]*# *(.+)/gm)].map(([, line]) => line as string);
  const known = [...fences.flatMap(({ commands }) => commands), ...declined];
  const additions = verifyFences(detection)
    .map(({ paths, commands }) => ({ paths, commands: commands.filter((c) => !known.some((line) => holds(line, c))) }))
    .filter(({ commands }) => commands.length > 0);
  if (additions.length === 0) return [];
  const cause =
    fences.length === 0
      ? `${PROFILE_FILE} has no fence tagged "sh verify", so verify cannot pass.`
      : `The project has check commands that ${PROFILE_FILE} lacks (a "#" before one declines it).`;
  return [`${cause} Lines to add:\n${indented(additions.map(fenceText))}`];
}
