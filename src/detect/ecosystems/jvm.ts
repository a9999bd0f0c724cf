import { type Component, checksIn } from '../component.ts';
import { readXml } from '../manifests.ts';
import { folderOf, hasAbove, pathIn, upFrom } from '../paths.ts';
import { filesNamed } from '../survey.ts';
import type { Tree } from '../tree.ts';

const BUILD_FILE = /^(?:pom\.xml|(?:build|settings)\.gradle(?:\.kts)?)$/;

function describe(tree: Tree, dir: string, files: string[]): Component {
  const has = (name: string): boolean => tree.hasFile(pathIn(dir, name));
  const pom = pathIn(dir, 'pom.xml');
  if (files.includes(pom) && (has('mvnw') || !has('gradlew'))) {
    const name = readXml(tree, pom)?.find(
      (element, _, [root]) => element.name === 'artifactId' && element.parent === root,
    )?.text;
    return {
      ecosystem: 'jvm',
      dir,
      manifest: pom,
      name,
      checks: checksIn(dir, [['test', `${has('mvnw') ? './mvnw' : 'mvn'} test`]]),
    };
  }
  const text = files.map(tree.text).join('\n');
  // A Kotlin Multiplatform build has no task named `test`.
  const task = /multiplatform/i.test(text) ? 'check' : 'test';
  return {
    ecosystem: 'jvm',
    dir,
    manifest: files.find((file) => file !== pom) ?? pom,
    name: /rootProject\.name\s*=\s*["']([^"']+)/.exec(text)?.[1],
    checks: checksIn(dir, [['test', `${has('gradlew') ? './gradlew' : 'gradle'} ${task}`]]),
  };
}

/** The outermost builds: one inside another is its module. */
export function jvmComponents(tree: Tree): Component[] {
  const files = filesNamed(tree, BUILD_FILE);
  const dirs = new Set(files.map(folderOf));
  // React Native, Capacitor and Flutter keep a shell for their app in `android`.
  const isShell = (dir: string): boolean =>
    /(?:^|\/)android$/.test(dir) &&
    ['package.json', 'pubspec.yaml'].some((name) => tree.hasFile(pathIn(folderOf(dir), name)));
  return [...dirs]
    .filter((dir) => !upFrom(dir).some(isShell) && !hasAbove(dir, (above) => dirs.has(above)))
    .map((dir) =>
      describe(
        tree,
        dir,
        files.filter((file) => folderOf(file) === dir),
      ),
    );
}
