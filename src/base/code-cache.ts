// Compiling a bundle takes longer than running it, and Node 20 has no compile cache of its own.
import { readFileSync } from 'node:fs';
import { Script } from 'node:vm';
import { writeAtomically } from './atomic-file.ts';
import { attempt } from './attempt.ts';

export interface CodeCache {
  file: string;
  /** One line that changes whenever the bundle does. V8 itself compares only the source's length. */
  stamp(source: Buffer): string;
  /**
   * A word for what this run does. V8 compiles a function when it first runs, so the cache is saved again after each
   * use that it has not seen. Without one, nothing is written.
   */
  use?: string;
}

/** Runs a CommonJS bundle from this script's folder. The cache is a line of stamp, a line of uses, and V8's code. */
export function loadBundle<Exports>(bundle: string, cache: CodeCache | undefined): Exports {
  const source = readFileSync(bundle);
  const stamp = `${process.version} ${process.platform} ${process.arch} ${cache?.stamp(source)}\n`;
  const stored = cache && attempt(() => readFileSync(cache.file));
  const codeAt = stored?.toString('latin1', 0, stamp.length) === stamp ? stored.indexOf('\n', stamp.length) + 1 : 0;

  const script = new Script(`(function (module, require, __dirname) {${source}\n})`, {
    filename: bundle,
    cachedData: codeAt ? stored?.subarray(codeAt) : undefined,
  });
  const uses = codeAt && !script.cachedDataRejected ? (stored?.toString('utf8', stamp.length, codeAt - 1) ?? '') : '';
  if (cache?.use && !uses.split(' ').includes(cache.use)) {
    const head = Buffer.from(`${stamp}${uses} ${cache.use}\n`);
    process.on('exit', () =>
      attempt(() => writeAtomically(cache.file, Buffer.concat([head, script.createCachedData()]))),
    );
  }
  const module = { exports: {} };
  script.runInThisContext()(module, require, __dirname);
  return module.exports as Exports;
}
