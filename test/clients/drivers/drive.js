import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { CLIENT_BIN, homeEnv, newHome } from './home.js';

/** Runs a program to its end, or kills it with its children at the deadline. It does not block the scripted models. */
export async function run(command, args, { cwd, env, input = '', timeoutMs = 180_000 }) {
  const child = spawn(command, args, { cwd, env, detached: true });
  const result = { stdout: '', stderr: '', timedOut: false };
  for (const stream of ['stdout', 'stderr']) {
    child[stream].setEncoding('utf8').on('data', (text) => {
      result[stream] += text;
    });
  }
  child.stdin.on('error', () => {}).end(input);
  const timer = setTimeout(() => {
    result.timedOut = true;
    process.kill(-child.pid, 'SIGKILL');
  }, timeoutMs);
  const exit = new Promise((resolve, reject) => child.on('close', resolve).on('error', reject));
  const code = await exit.finally(() => clearTimeout(timer));
  return { ...result, code, output: result.stdout + result.stderr };
}

/** Adds `count(text)` and `saw(text)`, which search whole requests: the first one, and all of them. */
function searchable(model) {
  const occurrences = (body, text) => JSON.stringify(body).split(JSON.stringify(text).slice(1, -1)).length - 1;
  return {
    ...model,
    count: (text) => occurrences(model.requests[0], text),
    saw: (text) => occurrences([model.requests, model.side], text) > 0,
  };
}

/**
 * Starts a scripted model for each `[client, options]` pair, all sharing one home folder, and calls `work` with the
 * environment that reaches them and with the models by client id.
 */
export async function withModels({ cwd, home = newHome() }, scripts, work) {
  const models = {};
  try {
    for (const [client, options] of scripts)
      models[client.id] = searchable(await client.model({ cwd, home, ...options }));
    const env = Object.assign(homeEnv(home), ...Object.values(models).map((model) => model.env));
    return await work(env, models);
  } finally {
    for (const model of Object.values(models)) model.close();
  }
}

/**
 * Runs one client headless on a scripted model. The result has the process's `code`, `stdout` and `stderr`, and the
 * model's `requests`, `outputs()`, `saw` and `count`. `others` are the scripts of clients that this one may start.
 */
export function drive(
  client,
  { cwd, home, prompt = 'go', args = client.args, env = {}, others = [], timeoutMs, ...options },
) {
  return withModels({ cwd, home }, [[client, options], ...others], async (modelEnv, models) => {
    const settings = { cwd, env: { ...modelEnv, ...env }, input: prompt, timeoutMs };
    return { ...models[client.id], models, ...(await run(join(CLIENT_BIN, client.id), args, settings)) };
  });
}
