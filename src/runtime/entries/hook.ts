import { readFileSync } from 'node:fs';
import { isClientId } from '../../base/names.ts';
import { messageOf } from '../../base/refusal.ts';
import { plainText } from '../../base/text-file.ts';
import { DIALECTS } from '../../clients/dialects.ts';
import { dispatch } from '../hooks/dispatch.ts';
import { openProject, rootFor } from '../project.ts';

async function run(): Promise<void> {
  // The last argument, because `node -e` leaves the script out of argv.
  const client = process.argv.at(-1) ?? '';
  if (!isClientId(client)) throw new Error(`"${client}" is not a client`);
  const input = JSON.parse(plainText(readFileSync(0, 'utf8')));
  const event = DIALECTS[client].parse(input);
  if (!event) return;
  const reply = await dispatch(event, openProject(rootFor(event.cwd)));
  const output = DIALECTS[client].format(reply, event, input);
  if (output) process.stdout.write(JSON.stringify(output));
}

run().catch((error: unknown) => {
  console.error(`agent-harness: the hook failed: ${messageOf(error)}`);
  process.exitCode = 1;
});
