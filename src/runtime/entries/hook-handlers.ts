import { isClientId } from '../../base/names.ts';
import { DIALECTS } from '../../clients/dialects.ts';
import { maskOutputFile } from '../guard/failed-output.ts';
import { dispatch, mergeReplies } from '../hooks/dispatch.ts';
import { openDespiteFaults } from '../hooks/faults.ts';

/** What to print for an event, as the client worded it. */
export async function answer(client: string, event: string): Promise<string | undefined> {
  if (!isClientId(client)) throw new Error(`"${client}" is not a client`);
  const input = JSON.parse(event);
  const parsed = DIALECTS[client].parse(input);
  if (!parsed) return undefined;
  const { project, notice } = openDespiteFaults(parsed.cwd);
  const reply = mergeReplies({ notice }, await dispatch(parsed, project));
  return JSON.stringify(DIALECTS[client].format(reply, parsed, input));
}

export function maskFailedOutput(path: string): number {
  return maskOutputFile(openDespiteFaults(process.cwd()).project, path);
}
