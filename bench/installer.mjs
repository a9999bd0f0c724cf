import { join } from 'node:path';
import { compare, timesNode } from './measure.mjs';
import { commit, git, INSTALLER, node, PEERS } from './projects.mjs';

const RULER = join(PEERS, '@intellectronica/ruler/dist/cli/index.js');
const OPENSPEC = join(PEERS, '@fission-ai/openspec/bin/openspec.js');

/** Every tool gets the same project, as it was committed, before each run. */
export function benchInstaller(cwd, { label, rounds, files }) {
  node(cwd, [RULER, 'init']);
  commit(cwd);
  const reset = () => {
    git(cwd, 'checkout', '-q', '.');
    git(cwd, 'clean', '-fdxq');
  };
  const call = (...args) => [{ cwd, args }];
  const ours = (...args) => call(INSTALLER, ...args);
  compare(
    `Installer: ${label}`,
    [
      { name: 'ruler apply', before: reset, calls: call(RULER, 'apply', '--agents', 'claude,codex') },
      { name: 'openspec init', before: reset, calls: call(OPENSPEC, 'init', '--tools', 'claude,codex') },
      { name: 'detect', before: reset, calls: ours('detect', '--json'), target: files >= 100_000 && timesNode(10) },
      { name: 'first install, no code cache', calls: call(join(INSTALLER, '../../dist/cli.cjs'), '--yes') },
      { name: '--dry-run', before: reset, calls: ours('--dry-run') },
      { name: 'first install', calls: ours('--yes'), target: (ms) => [ms('ruler apply') / 3, 'ruler ÷ 3'] },
      { name: 're-run', calls: ours('--yes'), target: (ms) => [ms('first install'), 'first install'] },
      { name: '--check', calls: ours('--check') },
      { name: 'doctor', calls: ours('doctor') },
      { name: 'remove', calls: ours('remove', '--yes') },
    ],
    rounds,
  );
  reset();
}
