import { type Component, checksIn } from '../component.ts';
import { nameOf, pathIn, upFrom } from '../paths.ts';
import { foldersWith } from '../survey.ts';
import type { Tree } from '../tree.ts';

function lintCommand(tree: Tree, dir: string): string {
  const config = upFrom(dir)
    .flatMap((folder) => ['yml', 'yaml', 'toml', 'json'].map((format) => pathIn(folder, `.golangci.${format}`)))
    .find(tree.hasFile);
  const fixes = /^\s*"?fix"?\s*[:=]\s*true/m.test((config && tree.text(config)) ?? '');
  return config && !fixes ? 'golangci-lint run' : 'go vet ./...';
}

/** Each module has its own checks, since `./...` stops at a nested go.mod. */
export function goComponents(tree: Tree): Component[] {
  // By custom, a module in `tools` only pins the versions of tools.
  const modules = foldersWith(tree, /^go\.mod$/).filter((dir) => !/(?:^|\/)(?:_|tools(?:\/|$))/.test(dir));
  return modules.map((dir) => {
    const manifest = pathIn(dir, 'go.mod');
    const path = /^module\s+"?([^\s"]+)/m.exec(tree.text(manifest) ?? '')?.[1];
    if (!path) tree.problems.set(manifest, 'it has no module line. Correct it and run again');
    return {
      ecosystem: 'go',
      dir,
      manifest,
      name: path && nameOf(path.replace(/\/v\d+$/, '')),
      checks: checksIn(dir, [
        ['lint', lintCommand(tree, dir)],
        ['test', 'go test ./...'],
      ]),
    };
  });
}
