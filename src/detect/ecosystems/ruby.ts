import { type Component, checksIn, declaredIn } from '../component.ts';
import { commandLine } from '../detection.ts';
import { pathIn } from '../paths.ts';
import { foldersWith } from '../survey.ts';
import type { Tree } from '../tree.ts';

function describe(tree: Tree, dir: string): Component {
  const has = (path: string): boolean => tree.hasFile(pathIn(dir, path));
  const manifest = pathIn(dir, 'Gemfile');
  const gemspec = tree.list(dir).files.find((name) => name.endsWith('.gemspec'));
  const text = [manifest, pathIn(dir, gemspec ?? 'Gemfile')].map(tree.text).join('\n');
  const gems = [...text.matchAll(/^[ \t]*(?:gem|\w+\.add_\w*dependency)[ (]+["']([\w-]+)/gm)].map(
    ([, name = '']) => name,
  );
  const uses = (gem: string): boolean => gems.some((name) => name.startsWith(gem));
  const tool = (name: string): string => (has(`bin/${name}`) ? `bin/${name}` : `bundle exec ${name}`);

  const isRails = has('config/application.rb') || (!gemspec && gems.includes('rails'));
  const { folders } = tree.list(dir);
  const usesRspec = has('.rspec') || (uses('rspec') && (folders.includes('spec') || !folders.includes('test')));
  const minitest = isRails
    ? `${tool('rails')} test`
    : folders.includes('test') && /test/i.test(tree.text(pathIn(dir, 'Rakefile')) ?? '') && 'bundle exec rake test';
  const test = usesRspec ? tool('rspec') : minitest;
  const linter =
    gems.some((name) => /^standard(?:rb|-rails)?$/.test(name)) && !has('.rubocop.yml')
      ? 'standardrb'
      : uses('rubocop') && 'rubocop';
  return {
    ecosystem: 'ruby',
    dir,
    manifest,
    published: gemspec !== undefined,
    toolingOnly: !isRails && !gemspec,
    dependencies: declaredIn(manifest, gemspec ? [] : gems),
    // A Gemfile with no tests only pins tools for another language's project.
    checks: test
      ? checksIn(dir, [
          ['lint', linter && tool(linter)],
          ['test', test],
        ])
      : [],
    start: isRails ? commandLine({ dir, run: has('bin/dev') ? 'bin/dev' : `${tool('rails')} server` }) : undefined,
  };
}

export function rubyComponents(tree: Tree): Component[] {
  return foldersWith(tree, /^Gemfile$/).map((dir) => describe(tree, dir));
}
