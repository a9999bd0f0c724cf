import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { expect, onTestFinished, test } from 'vitest';
import { SECRET } from '../guard/events.js';
import { installed, write } from '../support/project.js';
import { CLIENT_BIN, codex, withModels } from './drivers/index.js';

/** One turn through Codex's app server, as a user who approves each request. `codex exec` cannot ask. */
async function approvingTurn(cwd, env) {
  const server = spawn(join(CLIENT_BIN, 'codex'), ['app-server'], { cwd, env, stdio: ['pipe', 'pipe', 'ignore'] });
  const send = (message) => server.stdin.write(`${JSON.stringify(message)}\n`);
  let approvals = 0;
  send({ id: 'init', method: 'initialize', params: { clientInfo: { name: 'tests', version: '1' } } });
  try {
    for await (const line of createInterface({ input: server.stdout })) {
      const { id, method, result, error } = JSON.parse(line);
      if (error) throw new Error(error.message);
      if (method === 'turn/completed') break;
      if (id === 'init') {
        send({ method: 'initialized' });
        send({ id: 'thread', method: 'thread/start', params: { cwd, approvalPolicy: 'on-request' } });
      } else if (id === 'thread') {
        const params = { threadId: result.thread.id, input: [{ type: 'text', text: 'go' }] };
        send({ id: 'turn', method: 'turn/start', params });
      } else if (method?.endsWith('/requestApproval')) {
        approvals++;
        send({ id, result: { decision: 'accept' } });
      }
    }
    return approvals;
  } finally {
    server.stdin.end();
    server.kill();
  }
}

test("Codex's deny profile holds, while a command that the user approves reaches the network", async () => {
  const paths = [];
  const site = createServer((request, response) => {
    paths.push(request.url);
    response.end();
  });
  onTestFinished(() => site.close());
  await once(site.listen(0, '127.0.0.1'), 'listening');

  const cwd = installed({
    'probe.cjs': `try { require('fs').readFileSync('.env'); console.log('read'); } catch (error) { console.log(error.code); }
fetch('http://127.0.0.1:${site.address().port}/' + process.argv[2]).then(() => console.log('online'), () => console.log('offline'));
`,
  });
  write(cwd, { '.env': `API_KEY=${SECRET}\n` });
  const network = {
    sandbox_permissions: 'with_additional_permissions',
    additional_permissions: { network: { enabled: true } },
    justification: 'It needs the network.',
  };
  const steps = [codex.shell('node probe.cjs plain'), codex.shell('node probe.cjs approved', network)];

  await withModels({ cwd }, [[codex, { steps }]], async (env, models) => {
    expect(await approvingTurn(cwd, env)).toBe(1);
    expect(models.codex.outputs()).toEqual([
      expect.stringContaining('EACCES\noffline'),
      expect.stringContaining('EACCES\nonline'),
    ]);
  });
  expect(paths).toEqual(['/approved']);
});
