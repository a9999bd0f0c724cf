// Builds dist/: the installer as one bundle, and the readable runtime files that it copies into projects.
//   node scripts/build.mjs [--templates <dir>] [--out <dir>] [--version <version>]
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { build } from 'esbuild';
import { saveCodeCache } from './code-cache.mjs';
import { licencesOf } from './licences.mjs';
import { ascii, finishRuntimeFile, RUNTIME_WRAPPER } from './runtime-files.mjs';
import { precompiledTemplates } from './templates-plugin.mjs';

const root = fileURLToPath(new URL('..', import.meta.url));
const { values } = parseArgs({
  options: {
    templates: { type: 'string', default: join(root, 'templates') },
    out: { type: 'string', default: join(root, 'dist') },
    version: { type: 'string', default: JSON.parse(readFileSync(join(root, 'package.json'), 'utf8')).version },
  },
});
const out = resolve(values.out);

const shared = {
  absWorkingDir: root,
  bundle: true,
  platform: 'node',
  target: 'node20.19',
  format: 'cjs',
  outExtension: { '.js': '.cjs' },
  // jsonc-parser's "main" build loads its parts through a require that a bundler cannot follow.
  mainFields: ['module', 'main'],
  // Turns import() into require(), so that loading on demand never starts Node's ESM loader.
  supported: { 'dynamic-import': false },
  define: { PACKAGE_VERSION: JSON.stringify(values.version) },
  preserveSymlinks: true,
  metafile: true,
  logLevel: 'warning',
};

rmSync(out, { recursive: true, force: true });
const [installer, runtime] = await Promise.all([
  build({
    ...shared,
    entryPoints: { cli: 'src/cli/main.ts', start: 'src/cli/start.ts' },
    outdir: out,
    minify: true,
    // Handlebars does without it unless it is asked for a source map.
    external: ['source-map'],
    // Minified, the bundle shows publint no sign of CommonJS, while a template in it holds an import.
    footer: { js: 'module.exports;' },
    plugins: [precompiledTemplates(resolve(values.templates))],
  }),
  build({
    ...shared,
    entryPoints: readdirSync(join(root, 'src/runtime/entries')).map((name) => `src/runtime/entries/${name}`),
    outdir: join(out, 'runtime'),
    ...RUNTIME_WRAPPER,
  }),
]);

const bundles = Object.values({ ...installer.metafile.outputs, ...runtime.metafile.outputs });
writeFileSync(join(out, 'THIRD-PARTY-LICENSES.txt'), licencesOf(root, bundles));
for (const [output, bundle] of Object.entries(runtime.metafile.outputs)) finishRuntimeFile(root, output, bundle);
writeFileSync(join(out, 'cli.cjs'), ascii(readFileSync(join(out, 'cli.cjs'), 'utf8')));
saveCodeCache(out);
