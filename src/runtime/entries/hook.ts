import { readFileSync } from 'node:fs';
import { isClientId } from '../../base/names.ts';
import { messageOf } from '../../base/refusal.ts';
import { plainText } from '../../base/text-file.ts';
import { DIALECTS } from '../../clients/dialects.ts';
import { MASK_OUTPUT_FLAG, maskOutputFile } from '../guard/failed-output.ts';
import { dispatch, mergeReplies } from '../hooks/dispatch.ts';
import { mayLand, openDespiteFaults } from '../hooks/faults.ts';

async function answer(client: string, raw: string): Promise<void> {
  if (!isClientId(client)) throw new Error(`"${client}" is not a client`);
  const input = JSON.parse(raw);
  const event = DIALECTS[client].parse(input);
  if (!event) return;
  const { project, notice } = openDespiteFaults(event.cwd);
  const reply = mergeReplies({ notice }, await dispatch(event, project));
  const output = DIALECTS[client].format(reply, event, input);
  if (output) process.stdout.write(JSON.stringify(output));
}

function fail(error: unknown, raw: string): void {
  console.error(`agent-harness: the hook failed: ${messageOf(error)}`);
  // Exit code 2 refuses the call. With 1 the client tells the user and goes on.
  const command = /"(?:PreToolUse|BeforeTool)"/.test(raw) && /"command":\s*"(?!\*)(?:[^"\\]|\\.)*/.exec(raw)?.[0];
  process.exitCode = command && mayLand(command) ? 2 : 1;
}

// Counted from the end, because `node -e` leaves the script out of argv.
const [flag, last = ''] = process.argv.slice(-2);
if (flag === MASK_OUTPUT_FLAG) process.exitCode = maskOutputFile(openDespiteFaults(process.cwd()).project, last);
else {
  const raw = plainText(readFileSync(0, 'utf8'));
  answer(last, raw).catch((error: unknown) => fail(error, raw));
}
