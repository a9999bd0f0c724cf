import { type Component, checksIn, declaredIn } from '../component.ts';
import { shellPath } from '../detection.ts';
import { readJsonc, readXml, stringAt } from '../manifests.ts';
import { folderOf, isWithin, nameOf, pathIn, upFrom } from '../paths.ts';
import { filesNamed, isBesideTheProduct, isShowcase } from '../survey.ts';
import type { Tree } from '../tree.ts';

const SOLUTION = /\.slnx?$/i;
const PROJECT = /\.(?:cs|fs|vb)proj$/i;
const TEST_PACKAGE = /^(?:microsoft\.net\.test\.sdk|xunit(?:\.v3.*)?|nunit|mstest(?:\.sdk|\.testframework)?|tunit)$/;
const WEB_SDK = 'microsoft.net.sdk.web';
const SHIPPED =
  /<Package(?:Id|Tags|Icon|License|ProjectUrl|Readme)|<(?:IsPackable|GeneratePackageOnBuild)>true|Exe<\/OutputType>/i;

interface Project {
  file: string;
  /** Its SDKs, frameworks and packages, in lower case. */
  uses: string[];
  isTest: boolean;
  isLibrary: boolean;
}

function readProject(tree: Tree, file: string): Project {
  const elements = readXml(tree, file) ?? [];
  const property = (name: string): string | undefined =>
    elements
      .find((element) => element.name === name)
      ?.text.trim()
      .toLowerCase();
  const uses = elements
    .flatMap(
      ({ name, attributes }) =>
        (name === 'PackageReference' ? attributes.Include : name === 'Sdk' ? attributes.Name : attributes.Sdk)?.split(
          ';',
        ) ?? [],
    )
    .map((name) => name.replace(/\/.*/, '').trim().toLowerCase());
  const isTest =
    property('IsTestProject') === 'true' ||
    uses.some((name) => TEST_PACKAGE.test(name)) ||
    /Tests?\b|\btests?\b/.test(nameOf(file));
  return { file, uses, isTest, isLibrary: property('OutputType') === 'library' };
}

function projectsOf(tree: Tree, solution: string): string[] {
  const paths = /x$/i.test(solution)
    ? (readXml(tree, solution) ?? []).flatMap(({ name, attributes }) => (name === 'Project' && attributes.Path) || [])
    : [...(tree.text(solution) ?? '').matchAll(/^\s*Project\([^,\n]*, *"([^"]+)"/gm)].map(([, path = '']) => path);
  return paths
    .filter((path) => PROJECT.test(path))
    .map((path) => pathIn(folderOf(solution), path))
    .filter(tree.hasFile);
}

/** Since .NET 10, `dotnet test` wants a flag before the path when global.json picks the new test runner. */
function testFlag(tree: Tree, entry: string): string {
  const settings = upFrom(folderOf(entry))
    .map((dir) => pathIn(dir, 'global.json'))
    .find(tree.hasFile);
  if (!settings || stringAt(readJsonc(tree, settings), 'test', 'runner') !== 'Microsoft.Testing.Platform') return '';
  return SOLUTION.test(entry) ? '--solution ' : '--project ';
}

/** A program or a NuGet package. A plain class library only serves another project, whatever that is named. */
function isShipped(tree: Tree, { file, uses }: Project): boolean {
  const shared = upFrom(folderOf(file)).map((dir) => pathIn(dir, 'Directory.Build.props'));
  return uses.includes(WEB_SDK) || [file, ...shared].some((path) => SHIPPED.test(tree.text(path) ?? ''));
}

function describe(tree: Tree, entry: string, files: string[]): Component {
  const dir = folderOf(entry);
  const projects = files.map((file) => readProject(tree, file));
  const own = projects.filter(({ file, isTest }) => !isTest && !isBesideTheProduct(folderOf(file)));
  // Project folders are in PascalCase, as in `WebApiSample`.
  const product = own.filter(({ file }) => !isShowcase(folderOf(file).replace(/(?<=[a-z])(?=[A-Z])/g, '.')));
  const apps = (product.some((project) => isShipped(tree, project)) ? product : own).filter(
    ({ isLibrary }) => !isLibrary,
  );
  const web = apps.find(({ uses }) => uses.includes(WEB_SDK));

  const isAmbiguous = tree.list(dir).files.filter((name) => /\.(?:sln[xf]?|\w*proj)$/i.test(name)).length > 1;
  const command = (verb: string, flag = ''): string =>
    `dotnet ${verb}${isAmbiguous ? ` ${flag}${shellPath(nameOf(entry))}` : ''}`;
  const scope = files.every((file) => isWithin(file, dir)) && SOLUTION.test(entry) ? [dir] : ['.'];
  return {
    ecosystem: 'dotnet',
    dir,
    manifest: entry,
    name: nameOf(entry).replace(/\.\w+$/, ''),
    dependencies: new Map(apps.toReversed().flatMap(({ file, uses }) => [...declaredIn(file, uses)])),
    checks: checksIn(
      dir,
      [
        ['build', command('build')],
        ['test', projects.some(({ isTest }) => isTest) && command('test', testFlag(tree, entry))],
      ],
      scope,
    ),
    start: web && `dotnet run --project ${shellPath(web.file)}`,
  };
}

/** Test projects, which the survey passes over, in the places where they lie beside a project with no solution. */
function looseTestProjects(tree: Tree, projects: string[]): string[] {
  const inside = (dir: string): string[] => tree.list(dir).folders.map((name) => pathIn(dir, name));
  const homes = new Set(projects.flatMap((file) => upFrom(folderOf(file))));
  return [...homes]
    .flatMap(inside)
    .filter((dir) => /tests?$/i.test(dir))
    .flatMap((dir) => [dir, ...inside(dir)])
    .flatMap((dir) =>
      tree
        .list(dir)
        .files.filter((name) => PROJECT.test(name))
        .map((name) => pathIn(dir, name)),
    );
}

export function dotnetComponents(tree: Tree): Component[] {
  const solutions = filesNamed(tree, SOLUTION).map((file) => ({ file, projects: projectsOf(tree, file) }));
  const projects = filesNamed(tree, PROJECT);

  // The widest solution of the shallowest folder first; another counts only if it shares no project with those.
  solutions.sort((a, b) => upFrom(a.file).length - upFrom(b.file).length || b.projects.length - a.projects.length);
  const covered = new Set<string>();
  const components: Component[] = [];
  for (const { file, projects: listed } of solutions) {
    const files = listed.length ? listed : projects.filter((project) => isWithin(project, folderOf(file)));
    if (files.length === 0 || files.some((project) => covered.has(project))) continue;
    for (const project of files) covered.add(project);
    components.push(describe(tree, file, files));
  }
  const loose = projects.filter((file) => !covered.has(file) && !components.some(({ dir }) => isWithin(file, dir)));
  const unlisted = [...new Set([...loose, ...looseTestProjects(tree, loose)])].filter((file) => !covered.has(file));
  return [...components, ...unlisted.map((file) => describe(tree, file, [file]))];
}
