// Compiling the handlers takes longer than running them, and Node 20 has no compile cache of its own.
import { readFileSync, statSync } from 'node:fs';
import { Script } from 'node:vm';
import { writeAtomically } from '../../base/atomic-file.ts';
import { attempt } from '../guard/attempt.ts';

/**
 * Loads a CommonJS bundle through V8's code cache. V8 compiles a function when it first runs, so the cache is saved
 * again after each `use` that it has not seen. The file is a line that identifies the bundle, a line of uses, and the code.
 */
export function loadBundle<Exports>(bundle: string, cacheFile: string | undefined, use: string): Exports {
  // V8 compares only the source's length.
  const { ino, size, ctimeMs } = statSync(bundle);
  const stamp = `${process.version} ${ino} ${size} ${ctimeMs}\n`;
  const stored = cacheFile ? attempt(() => readFileSync(cacheFile)) : undefined;
  const codeAt = stored?.toString('latin1', 0, stamp.length) === stamp ? stored.indexOf('\n', stamp.length) + 1 : 0;

  const source = `(function (module, require, __dirname) {${readFileSync(bundle, 'utf8')}\n})`;
  const script = new Script(source, { filename: bundle, cachedData: codeAt ? stored?.subarray(codeAt) : undefined });
  const uses = codeAt && !script.cachedDataRejected ? (stored?.toString('utf8', stamp.length, codeAt - 1) ?? '') : '';
  if (cacheFile && !uses.split(' ').includes(use)) {
    const head = Buffer.from(`${stamp}${uses} ${use}\n`);
    process.on('exit', () =>
      attempt(() => writeAtomically(cacheFile, Buffer.concat([head, script.createCachedData()]))),
    );
  }
  const module = { exports: {} };
  script.runInThisContext()(module, require, __dirname);
  return module.exports as Exports;
}
