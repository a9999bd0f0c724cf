import { advance, type Position, positionIn } from './branch-position.ts';
import { gitCommands, mergedRequest } from './git-command.ts';
import { mergeLandings, requestLanding } from './git-merges.ts';
import { pushLandings } from './git-pushes.ts';
import type { Landing } from './landing.ts';
import { isRehearsal, type Step } from './shell-call.ts';

const CURRENT_BRANCH =
  /(?:\$\(|`)git (?:branch --show-current|(?:rev-parse --abbrev-ref|symbolic-ref --short) HEAD)[)`]/g;
const RUN_ALONE =
  'An earlier command in the line makes the commit that would land. Run that first, and this by itself.';

function mayChangeFiles({ program, redirects }: Step): boolean {
  const writes = redirects.some(({ operator, target }) => /^>>?$/.test(operator) && target.text !== '/dev/null');
  return writes || !['git', 'cd', 'echo', 'cat'].includes(program);
}

/** What the steps merge into the default branch or push to it. `defaultBranchIn` names none outside the project. */
export function gitLandings(steps: Step[], defaultBranchIn: (cwd: string) => string | undefined): Landing[] {
  const landings: Landing[] = [];
  const positions = new Map<string, Position | undefined>();
  const positionAt = (cwd: string): Position | undefined => {
    if (!positions.has(cwd)) {
      const main = defaultBranchIn(cwd);
      positions.set(cwd, main ? positionIn(cwd, main) : undefined);
    }
    return positions.get(cwd);
  };
  const add = (found: Landing[], { moved }: Position): void => {
    for (const landing of found) {
      const content = landing.ref && moved.get(landing.ref);
      if (content === 'working-tree') landings.push({ ...landing, ref: undefined });
      else landings.push(content ? { ...landing, unknown: RUN_ALONE } : landing);
    }
  };

  let isTouched = false;
  let hasMerged = false;
  for (const step of steps.filter((candidate) => !isRehearsal(candidate))) {
    isTouched ||= mayChangeFiles(step);
    const selector = mergedRequest(step);
    const here = selector === undefined ? undefined : positionAt(step.cwd);
    if (here) add([requestLanding(selector ?? '', here)], here);

    for (const typed of gitCommands(step)) {
      const position = positionAt(typed.cwd);
      if (!position) continue;
      const operands = typed.operands.map((operand) => operand.replace(CURRENT_BRANCH, () => position.branch));
      const command = { ...typed, operands };
      const merges = mergeLandings(command, position);
      const pushes = command.name === 'push' ? pushLandings(command, position) : [];
      // A push after a merge in the same line ships what that merge is judged on.
      add([...merges, ...pushes.filter(({ ref }) => !(hasMerged && ref === position.main))], position);
      hasMerged = merges.length > 0 || (hasMerged && command.name !== 'commit');
      position.isTouched ||= isTouched;
      advance(position, command);
    }
  }
  return landings;
}
