import { spawnSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { ENV, SCRATCH } from './projects.mjs';

const PEAK_FILE = join(SCRATCH, 'peak');
const PEAK_ENV = { PEAK_FILE, NODE_OPTIONS: `--require "${fileURLToPath(new URL('peak.cjs', import.meta.url))}"` };

export const BARE_NODE = { name: 'node -e 0', calls: [{ args: ['-e', '0'] }] };

/** Runs a case's processes one after another, and fails where one did not do the job that is being timed. */
function runOnce({ name, before, calls }, moreEnv) {
  before?.();
  let elapsed = 0;
  for (const { command = process.execPath, args, cwd, input = '', env, code = 0, prints } of calls) {
    const options = { cwd, input, env: { ...ENV, ...env, ...moreEnv }, encoding: 'utf8', maxBuffer: 2 ** 28 };
    const start = performance.now();
    const { status, stdout, stderr } = spawnSync(command, args, options);
    elapsed += performance.now() - start;
    if (status !== code || (prints && !prints.test(stdout + stderr))) {
      throw new Error(`${name}: exit ${status}\n${stdout}${stderr}`);
    }
  }
  return elapsed;
}

function peakMegabytes(benchCase) {
  rmSync(PEAK_FILE, { force: true });
  runOnce(benchCase, PEAK_ENV);
  const hasNode = benchCase.calls.some(({ command }) => !command);
  return hasNode ? Math.max(...readFileSync(PEAK_FILE, 'utf8').trim().split('\n').map(Number)) / 1024 : undefined;
}

/**
 * Times the cases in turn, round after round, so that a change in the machine's load touches all alike. Returns each
 * case's median and peak memory by name. The run that measures memory also warms the caches.
 */
function interleave(cases, rounds) {
  const results = new Map(cases.map((each) => [each.name, { megabytes: peakMegabytes(each), times: [] }]));
  for (let round = 0; round < rounds; round++) {
    for (const each of cases) results.get(each.name).times.push(runOnce(each));
  }
  for (const result of results.values()) result.ms = result.times.sort((a, b) => a - b)[rounds >> 1];
  return results;
}

/** Prints a Markdown table. A case's `target` gets a lookup of medians by name, and returns its limit in ms and in words. */
export function compare(title, cases, rounds) {
  const all = [BARE_NODE, ...cases];
  const results = interleave(all, rounds);
  const ms = (name) => results.get(name).ms;
  console.log(`\n### ${title}\n\n| Case | ms | × Node | Peak MB | Target |\n| --- | --: | --: | --: | --- |`);
  for (const { name, target } of all) {
    const [limit, words] = target ? target(ms) : [];
    const verdict = target ? `${words} (${limit.toFixed(0)} ms): ${ms(name) <= limit ? 'met' : '**missed**'}` : '';
    const ratio = (ms(name) / ms(BARE_NODE.name)).toFixed(2);
    console.log(
      `| ${name} | ${ms(name).toFixed(0)} | ${ratio} | ${results.get(name).megabytes?.toFixed(0) ?? ''} | ${verdict} |`,
    );
  }
}

export const timesNode = (factor) => (ms) => [factor * ms(BARE_NODE.name), `${factor} × Node`];
