import { PROFILE_FILE } from '../base/layout.ts';
import { messageOf } from '../base/refusal.ts';
import type { Detection } from '../detect/detection.ts';
import { type Finding, notice, summaryLine } from '../doctor/finding.ts';
import { PRESETS } from '../presets/index.ts';
import { parseCommandLine, parseFences } from '../runtime/contract/profile.ts';
import type { Setup } from './pack.ts';
import { fenceText, verifyFences } from './profile.ts';

type Project = Pick<Setup, 'detection' | 'view'>;

/** What detection finds and the profile lacks, with the lines to add. The profile is the user's, so we only show them. */
export function profileGaps({ detection, view }: Project): Finding[] {
  const profile = view.read(PROFILE_FILE);
  return profile === undefined ? [] : [...newStacks(detection, profile), ...newCommands(detection, profile)];
}

/** The same for the installer's summary. A fence that is never closed does not stop an install. */
export function profileDrift(project: Project): string[] {
  try {
    return profileGaps(project).map(summaryLine);
  } catch (fault) {
    return [messageOf(fault)];
  }
}

function gap(message: string, lines: string[]): Finding {
  return notice(message, `Add these lines:\n${lines.join('\n').replace(/^/gm, '  ')}`, { file: PROFILE_FILE });
}

function newStacks({ stacks }: Detection, profile: string): Finding[] {
  const words = (text: string): string =>
    ` ${text
      .toLowerCase()
      .match(/[a-z\d]+/g)
      ?.join(' ')} `;
  // A command such as `node --test` does not describe a stack.
  const prose = words(profile.replace(/```[\s\S]*?```|`[^`\n]*`|<!--[\s\S]*?-->/g, ''));
  return PRESETS.filter(({ id }) => stacks.some((stack) => stack.id === id))
    .filter(({ id, label }) => !prose.includes(words(label)) && !prose.includes(words(id)))
    .map(({ label, profile: { risks, blockers = [], manualGates = [] } }) =>
      gap(`The project uses ${label}, which the profile does not name.`, [
        `Stack: ${label}.`,
        ...risks.map((text) => `- Risk area: ${text}`),
        ...blockers.map((text) => `- Merge blocker: ${text}`),
        ...manualGates.map((text) => `- Manual gate: ${text}`),
      ]),
    );
}

/** A form in which `npm run test -- --ci` and `npm run lint && npm test` both hold `npm test`. */
function comparable(line: string): { dir: string; words: string } {
  const { dir, command } = parseCommandLine(line, 'linux');
  return { dir, words: ` ${command.replace(/\b(npm|pnpm|yarn) run /g, '$1 ').replace(/\s+/g, ' ')} ` };
}

function newCommands(detection: Detection, profile: string): Finding[] {
  const fences = parseFences(profile);
  // Commenting a command out is how the user declines it.
  const declined = [...profile.matchAll(/^[ \t]*# *(.+)/gm)].map(([, line]) => line as string);
  const held = [...fences.flatMap(({ commands }) => commands), ...declined].map(comparable);
  const isNew = (line: string): boolean => {
    const { dir, words } = comparable(line);
    return !held.some((command) => command.dir === dir && command.words.includes(words));
  };
  const additions = verifyFences(detection)
    .map(({ paths, commands }) => ({ paths, commands: commands.filter(isNew) }))
    .filter(({ commands }) => commands.length > 0);
  if (additions.length === 0) return [];
  const message =
    fences.length === 0
      ? 'There is no verify fence, so verify cannot pass.'
      : 'The project has check commands that the profile lacks. To decline one, add it with "# " in front.';
  return [gap(message, additions.map(fenceText))];
}
