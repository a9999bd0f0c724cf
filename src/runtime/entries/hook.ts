import { readFileSync, statSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { loadBundle } from '../../base/code-cache.ts';
import { LOCAL_DIR } from '../../base/layout.ts';
import { messageOf } from '../../base/refusal.ts';
import { plainText } from '../../base/text-file.ts';
import { exitCodeAfterFault, refusalAfterFault } from '../hooks/last-resort.ts';
import { findRoot } from '../root.ts';

type Handlers = typeof import('./hook-handlers.ts');

const PIPE_BYTES = 4096;

function handlers(cwd: string, use: string): Handlers {
  const root = findRoot(cwd);
  const bundle = join(__dirname, 'hook-handlers.cjs');
  // No cache that came with a clone can match these.
  const { ino, size, ctimeMs } = statSync(bundle);
  const cache = { stamp: () => `${ino} ${size} ${ctimeMs}`, use: use.replace(/\W/g, '_') };
  return loadBundle(bundle, root ? { ...cache, file: join(root, LOCAL_DIR, 'cache', 'hook-handlers.bin') } : undefined);
}

async function answer(client: string, rawEvent: string): Promise<void> {
  const input = JSON.parse(rawEvent);
  const use = `${input.hook_event_name} ${String(input.tool_name).slice(0, 5)}`;
  const output = await handlers(input.cwd || process.cwd(), use).answer(client, input);
  if (!output) return;
  // A short reply fits any pipe in one write, which spares loading the streams behind process.stdout.
  if (Buffer.byteLength(output) <= PIPE_BYTES) writeSync(1, output);
  else process.stdout.write(output);
}

// Counted from the end, because `node -e` leaves the script out of argv.
const [flag, last = ''] = process.argv.slice(-2);
if (flag === '--mask-output') process.exitCode = handlers(process.cwd(), flag).maskFailedOutput(last);
else {
  const rawEvent = plainText(readFileSync(0, 'utf8'));
  answer(last, rawEvent).catch((error: unknown) => {
    const fault = `agent-harness: the hook failed: ${messageOf(error)}. Run create-agent-harness to restore its files.`;
    const code = exitCodeAfterFault(rawEvent);
    console.error(fault);
    // On Windows, Codex starts a hook through PowerShell, which turns exit code 2 into 1.
    if (code === 2 && last === 'codex') writeSync(1, refusalAfterFault(fault));
    else process.exitCode = code;
  });
}
