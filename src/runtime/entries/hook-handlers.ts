import { attempt } from '../../base/attempt.ts';
import { isClientId } from '../../base/names.ts';
import { DIALECTS } from '../../clients/dialects.ts';
import { maskOutputFile } from '../guard/failed-output.ts';
import { dispatch, mergeReplies } from '../hooks/dispatch.ts';
import { openDespiteFaults } from '../hooks/faults.ts';
import type { Fields } from '../hooks/input.ts';
import { printedOutput } from '../hooks/output.ts';

/** What to print for an event, as the client worded it. */
export async function answer(client: string, input: Fields): Promise<string | undefined> {
  if (!isClientId(client)) throw new Error(`"${client}" is not a client`);
  const dialect = DIALECTS[client];
  const event = dialect.parse(input);
  if (!event) return undefined;
  const { project, notice } = openDespiteFaults(event.cwd);
  const isCompacted = attempt(() => dialect.wasCompacted?.(event, input, project.root));
  const briefing = isCompacted ? await dispatch({ ...event, kind: 'start', source: 'compact' }, project) : {};
  const reply = [briefing, await dispatch(event, project)].reduce(mergeReplies, { notice });
  const output = dialect.format(reply, event, input);
  return output && printedOutput(output);
}

export function maskFailedOutput(path: string): number {
  return maskOutputFile(openDespiteFaults(process.cwd()).project, path);
}
