// npm run bench [-- usual|tenfold|huge installer|hooks|runtime]. Without arguments it also measures size and context.
import { execFileSync, spawnSync } from 'node:child_process';
import { cpus } from 'node:os';
import { fileURLToPath } from 'node:url';

const beside = (name) => fileURLToPath(new URL(name, import.meta.url));
const filters = process.argv.slice(2);

console.log(`Node ${process.version}, ${process.platform}, ${cpus().length} × ${cpus()[0].model}`);

// The peers are other people's programs, so they run in a network namespace with no way out.
const OFFLINE = ['--map-root-user', '--net'];
if (spawnSync('unshare', [...OFFLINE, 'true']).status !== 0) throw new Error('The benchmarks need Linux and unshare.');
execFileSync('unshare', [...OFFLINE, process.execPath, beside('timings.mjs'), ...filters], { stdio: 'inherit' });

if (filters.length === 0) {
  const packed = execFileSync('npm', ['pack', '--dry-run', '--json', '--ignore-scripts'], { cwd: beside('..') });
  const [{ size, unpackedSize }] = JSON.parse(packed);
  const megabytes = (bytes) => `${(bytes / 1e6).toFixed(2)} MB`;
  console.log(`\n### Size\n\n${megabytes(unpackedSize)} installed, ${megabytes(size)} packed.`);
  execFileSync(process.execPath, [beside('context.mjs')], { stdio: 'inherit' });
}
