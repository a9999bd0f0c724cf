import { readFileSync } from 'node:fs';
import { messageOf } from '../../base/refusal.ts';
import { plainText } from '../../base/text-file.ts';
import { exitCodeAfterFault } from '../hooks/last-resort.ts';
import * as handlers from './hook-handlers.ts';

async function answer(client: string, rawEvent: string): Promise<void> {
  const input = JSON.parse(rawEvent);
  const output = await handlers.answer(client, input);
  if (output) process.stdout.write(output);
}

// Counted from the end, because `node -e` leaves the script out of argv.
const [flag, last = ''] = process.argv.slice(-2);
if (flag === '--mask-output') process.exitCode = handlers.maskFailedOutput(last);
else {
  const rawEvent = plainText(readFileSync(0, 'utf8'));
  answer(last, rawEvent).catch((error: unknown) => {
    console.error(
      `agent-harness: the hook failed: ${messageOf(error)}. Run create-agent-harness to restore its files.`,
    );
    process.exitCode = exitCodeAfterFault(rawEvent);
  });
}
