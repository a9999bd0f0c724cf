// What a folder's Python manifests declare.
import { declaredIn } from '../component.ts';
import { field, keysAt, readToml, stringAt, stringsAt } from '../manifests.ts';
import { nameOf, pathIn, upFrom } from '../paths.ts';
import { isShared, type Tree } from '../tree.ts';

export interface PythonProject {
  dir: string;
  manifest: string;
  name?: string;
  pyproject: unknown;
  /** Its runtime dependencies, each with the file that names it. */
  dependencies: Map<string, string>;
  /** Every package that it declares, with the flags that make `uv run` install it. */
  declared: Map<string, string>;
  published: boolean;
  runner?: string;
}

export const REQUIREMENTS = /^(?:[\w-]+[-_.])?requirements(?:[-_.][\w-]+)?\.(?:txt|in)$/i;
const FOR_DEVELOPMENT = /dev|test|lint|doc|local|\bci\b/i;
const APP_MODULE = /^(?:_*main_*|app|application|api|web|server|[aw]sgi|settings)(?:\.py)?$/;
const RUNNERS = [
  ['uv', 'uv.lock'],
  ['poetry', 'poetry.lock'],
  ['pdm', 'pdm.lock'],
  ['pipenv', 'Pipfile'],
] as const;

function packageNames(requirements: string[]): string[] {
  return requirements.flatMap(
    (line) => /^\s*([a-z\d][\w.-]*)/i.exec(line)?.[1]?.toLowerCase().replace(/[_.]/g, '-') ?? [],
  );
}

/** A workspace's member has its lockfile in a folder above. */
function runnerOf(tree: Tree, dir: string): string | undefined {
  for (const folder of upFrom(dir)) {
    const tools = keysAt(readToml(tree, pathIn(folder, 'pyproject.toml')), 'tool');
    const [runner] =
      RUNNERS.find(([, file]) => isShared(tree, pathIn(folder, file))) ??
      RUNNERS.find(([name]) => name !== 'pdm' && tools.includes(name)) ??
      [];
    if (runner || !tree.hasFile(pathIn(dir, 'pyproject.toml'))) return runner;
  }
  return undefined;
}

function requirementFiles(tree: Tree, dir: string): string[] {
  const grouped = tree.list(pathIn(dir, 'requirements')).files.filter((name) => /\.(?:txt|in)$/.test(name));
  const beside = tree.list(dir).files.filter((name) => REQUIREMENTS.test(name));
  return [...beside, ...grouped.map((name) => `requirements/${name}`)].map((name) => pathIn(dir, name));
}

/** setup.py is a program and is not run: its plain list is read, as is the one in setup.cfg. */
function setupRequirements(text: string): string[] {
  const list = /install_requires\s*=\s*\[((?:"[^"]*"|'[^']*'|[^\]"'])*)/.exec(text)?.[1];
  return (
    list?.split(/["']/).filter((_, at) => at % 2) ??
    /^install_requires *=(.*(?:\n[ \t].*)*)/m.exec(text)?.[1]?.split('\n') ??
    []
  );
}

function developmentPackages(pyproject: unknown): [string, string][] {
  const grouped = (keys: string[], flag: (group: string) => string): [string, string][] =>
    keysAt(pyproject, ...keys).flatMap((group) =>
      packageNames(stringsAt(pyproject, ...keys, group)).map((name): [string, string] => [name, flag(group)]),
    );
  const poetry = field(pyproject, 'tool', 'poetry');
  const plain = packageNames([
    ...stringsAt(pyproject, 'tool', 'uv', 'dev-dependencies'),
    ...keysAt(poetry, 'dev-dependencies'),
    ...keysAt(poetry, 'group').flatMap((group) => keysAt(poetry, 'group', group, 'dependencies')),
  ]);
  const defaults = new Set(['dev', ...stringsAt(pyproject, 'tool', 'uv', 'default-groups')]);
  for (const group of defaults) {
    for (const entry of [field(pyproject, 'dependency-groups', group)].flat())
      defaults.add(stringAt(entry, 'include-group') ?? group);
  }
  const flag = (option: string, group: string): string => (/^\w[\w.-]*$/.test(group) ? `--${option} ${group} ` : '');
  const all = [
    ...grouped(['project', 'optional-dependencies'], (group) => flag('extra', group)),
    ...grouped(['dependency-groups'], (group) =>
      defaults.has(group) || defaults.has('all') ? '' : flag('group', group),
    ),
    ...grouped(['tool', 'pdm', 'dev-dependencies'], () => ''),
    ...plain.map((name): [string, string] => [name, '']),
  ];
  // The last entry for a name wins, so those that need no flag come last.
  return all.sort(([, a], [, b]) => Number(a === '') - Number(b === ''));
}

/** A package such as `fastapi_cache`: named for a dependency, and with no module that would start an app. */
function isPlugin(tree: Tree, dir: string, name: string, dependencies: Map<string, string>): boolean {
  const [prefix = ''] = name.toLowerCase().split(/[-_]/);
  const modules = [dir, pathIn(dir, 'src')].flatMap((parent) =>
    tree
      .list(parent)
      .folders.filter((folder) => folder.startsWith(`${prefix}_`))
      .flatMap((folder) => Object.values(tree.list(pathIn(parent, folder))).flat()),
  );
  return (
    dependencies.has(prefix) && modules.includes('__init__.py') && !modules.some((entry) => APP_MODULE.test(entry))
  );
}

export function readPythonProject(tree: Tree, dir: string): PythonProject {
  const at = (name: string): string => pathIn(dir, name);
  const pyproject = readToml(tree, at('pyproject.toml'));
  const pipfile = readToml(tree, at('Pipfile'));
  const setup = ['setup.py', 'setup.cfg'].map(at);
  const requirements = requirementFiles(tree, dir);
  const linesOf = (file: string): string[] => tree.text(file)?.split(/[\r\n]/) ?? [];

  const own: [string, string[]][] = [
    ...setup.map((file): [string, string[]] => [file, setupRequirements(tree.text(file) ?? '')]),
    [at('Pipfile'), keysAt(pipfile, 'packages')],
    [
      at('pyproject.toml'),
      [
        ...stringsAt(pyproject, 'project', 'dependencies'),
        ...keysAt(pyproject, 'tool', 'poetry', 'dependencies').filter(
          (name) => !field(pyproject, 'tool', 'poetry', 'dependencies', name, 'optional'),
        ),
      ],
    ],
  ];
  // Beside a manifest's own list, a requirements file is an export of it, with indirect dependencies too.
  const runtime = own.some(([, names]) => names.length)
    ? own
    : requirements
        .filter((file) => !FOR_DEVELOPMENT.test(nameOf(file)))
        .map((file): [string, string[]] => [file, linesOf(file)]);
  const dependencies = new Map(runtime.flatMap(([file, names]) => [...declaredIn(file, packageNames(names))]));
  const others = packageNames([
    ...requirements.flatMap(linesOf),
    ...keysAt(pipfile, 'dev-packages'),
    ...setup.flatMap((file) => tree.text(file)?.split(/["'\n]/) ?? []),
  ]);

  const metadata = field(pyproject, 'project', 'name')
    ? field(pyproject, 'project')
    : field(pyproject, 'tool', 'poetry');
  const setupText = setup.map((file) => tree.text(file) ?? '').join('\n');
  const name = stringAt(metadata, 'name') ?? /^\s*name\s*=\s*["']?([\w.-]+)/m.exec(setupText)?.[1];
  const classifiers = [...stringsAt(metadata, 'classifiers'), setupText].join('\n');
  return {
    dir,
    manifest:
      [at('pyproject.toml'), at('Pipfile'), ...setup, ...requirements, at('manage.py')].find(tree.hasFile) ?? dir,
    name,
    pyproject,
    dependencies,
    declared: new Map([
      ...others.map((name): [string, string] => [name, '']),
      ...developmentPackages(pyproject),
      ...[...dependencies.keys()].map((name): [string, string] => [name, '']),
    ]),
    published:
      !classifiers.includes('Private ::') &&
      (/Programming Language ::|Framework ::|Intended Audience ::/.test(classifiers) ||
        isPlugin(tree, dir, name ?? '', dependencies)),
    runner: runnerOf(tree, dir),
  };
}
