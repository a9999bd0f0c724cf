import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Installs into a sample project, then upgrades it, so that the code of both is saved in dist/cli.bin. */
export function saveCodeCache(dist) {
  const sample = mkdtempSync(join(tmpdir(), 'harness-build-'));
  const scripts = { dev: 'next dev', build: 'next build', lint: 'eslint .', test: 'vitest' };
  writeFileSync(join(sample, 'package.json'), JSON.stringify({ dependencies: { next: '*' }, scripts }));
  writeFileSync(join(sample, 'CLAUDE.md'), '# Sample\n');
  const runner = join(sample, 'run.cjs');
  for (const use of ['install', 'upgrade']) {
    writeFileSync(runner, `require(${JSON.stringify(join(dist, 'start.cjs'))}).start('${use}');`);
    execFileSync(process.execPath, [runner, sample, '--yes']);
  }
  rmSync(sample, { recursive: true });
}
