import { type Component, checksIn } from '../component.ts';
import { field, readToml, stringAt } from '../manifests.ts';
import { hasAbove, pathIn } from '../paths.ts';
import { foldersWith } from '../survey.ts';
import type { Tree } from '../tree.ts';

export function rustComponents(tree: Tree): Component[] {
  const manifestIn = (dir: string): unknown => readToml(tree, pathIn(dir, 'Cargo.toml'));
  const isWorkspace = (dir: string): boolean => field(manifestIn(dir), 'workspace') !== undefined;
  const crates = foldersWith(tree, /^Cargo\.toml$/);
  return crates
    .filter((dir) => isWorkspace(dir) || !hasAbove(dir, isWorkspace))
    .map((dir) => {
      // In a workspace with a root package, cargo alone takes only that package. default-members is a choice to keep.
      const all = isWorkspace(dir) && !field(manifestIn(dir), 'workspace', 'default-members') ? ' --workspace' : '';
      const formats = ['rustfmt.toml', '.rustfmt.toml'].some((name) => tree.hasFile(pathIn(dir, name)));
      return {
        ecosystem: 'rust',
        dir,
        manifest: pathIn(dir, 'Cargo.toml'),
        name: stringAt(manifestIn(dir), 'package', 'name'),
        checks: checksIn(dir, [
          ['format', formats && 'cargo fmt --all --check'],
          ['lint', `cargo clippy${all}`],
          ['test', `cargo test${all}`],
        ]),
      };
    });
}
