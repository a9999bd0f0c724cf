import { type Component, checksIn } from '../component.ts';
import { type Check, commandLine } from '../detection.ts';
import { field, keysAt, readToml } from '../manifests.ts';
import { folderOf, isWithin, pathIn, upFrom } from '../paths.ts';
import { filesNamed, foldersWith, surveyedFiles } from '../survey.ts';
import type { Tree } from '../tree.ts';
import { type PythonProject, REQUIREMENTS, readPythonProject } from './python-project.ts';

const TEST_FILE = /^test.*\.py$|_tests?\.py$/;
const APP_FILES = ['main.py', 'app.py', 'app/main.py', 'src/main.py'];
const MAX_TEST_FOLDERS = 300;

/** Runs a tool in the project's environment. One that is only configured, not declared, is taken from PATH. */
function toolCommand({ runner, declared }: PythonProject, command: string): string {
  const [tool = ''] = command.split(' ');
  const flags = declared.get(tool) ?? [...declared].find(([name]) => name.startsWith(`${tool}-`))?.[1];
  if (runner === 'uv') return `uv run ${flags ?? (tool === 'python' ? '' : `--with ${tool} `)}${command}`;
  if (runner && (flags !== undefined || /^(?:python|pytest)$/.test(tool))) return `${runner} run ${command}`;
  // As a module, pytest finds the project's own packages without their being installed.
  return tool === 'pytest' ? `python -m ${command}` : command;
}

function firstTestFile(tree: Tree, dir: string): string | undefined {
  const queue = [dir];
  for (const folder of queue) {
    const { files, folders } = tree.list(folder);
    const file = files.find((name) => TEST_FILE.test(name));
    if (file) return pathIn(folder, file);
    const inside = folders.filter(
      (name) => !/^(?:\.|__|node_modules$|venv$|site-packages$|examples?$|docs?$)/.test(name),
    );
    if (queue.length < MAX_TEST_FOLDERS && !files.includes('pyvenv.cfg'))
      queue.push(...inside.map((name) => pathIn(folder, name)));
  }
  return undefined;
}

/** Whether the tool has a section in a shared config file, or one of these files of its own. */
function isConfigured(tree: Tree, { dir, pyproject }: PythonProject, tool: string, ...files: string[]): boolean {
  const section = new RegExp(`^\\[(?:tool:)?${tool}\\]`, 'm');
  return (
    keysAt(pyproject, 'tool').includes(tool) ||
    files.some((file) => tree.hasFile(pathIn(dir, file))) ||
    ['setup.cfg', 'tox.ini'].some((file) => section.test(tree.text(pathIn(dir, file)) ?? ''))
  );
}

function testCommand(tree: Tree, project: PythonProject, isDjango: boolean): string | undefined {
  const { dir, declared } = project;
  const isSetUp = isConfigured(tree, project, 'pytest', 'pytest.ini', 'conftest.py');
  if (isDjango) return declared.has('pytest-django') || isSetUp ? 'pytest' : undefined;
  if (isSetUp || [...declared.keys()].some((name) => /^pytest\b/.test(name))) return 'pytest';
  const file = firstTestFile(tree, dir);
  const text = (file && tree.text(file)) ?? '';
  if (/^(?:import pytest|(?:async )?def test_)/m.test(text)) return 'pytest';
  const folder = ['tests', 'test'].find((name) => file && folderOf(file) === pathIn(dir, name));
  // A Django package's tests need settings, which only its own runner knows.
  if (folder && text.includes('unittest') && !declared.has('django')) return `python -m unittest discover -s ${folder}`;
  const runner = ['runtests.py', 'tests/runtests.py'].find((name) => tree.hasFile(pathIn(dir, name)));
  return runner && `python ${runner}`;
}

function mypyCommand(tree: Tree, project: PythonProject): string | undefined {
  const { dir, name = '', pyproject, declared } = project;
  if (!declared.has('mypy') || !isConfigured(tree, project, 'mypy', 'mypy.ini', '.mypy.ini')) return undefined;
  const ini = ['mypy.ini', '.mypy.ini', 'setup.cfg'].map((file) => tree.text(pathIn(dir, file))).join('\n');
  if (keysAt(pyproject, 'tool', 'mypy').some((key) => /^(?:files|packages)$/.test(key)) || /^files *=/m.test(ini))
    return 'mypy';
  const source = ['src', name.toLowerCase().replace(/\W/g, '_'), 'app'].find((folder) =>
    tree.list(dir).folders.includes(folder),
  );
  return `mypy ${source ?? '.'}`;
}

function toolChecks(tree: Tree, project: PythonProject, test: string | undefined): Check[] {
  const { dir, declared, pyproject } = project;
  const ruff =
    readToml(tree, pathIn(dir, 'ruff.toml')) ??
    readToml(tree, pathIn(dir, '.ruff.toml')) ??
    field(pyproject, 'tool', 'ruff');
  const usesRuff = declared.has('ruff') || ruff !== undefined;
  const hooks = tree.text(pathIn(dir, '.pre-commit-config.yaml')) ?? '';
  const formatsWithRuff = usesRuff && (field(ruff, 'format') !== undefined || hooks.includes('ruff-format'));
  // Beside Ruff, Black is often there only for a docs generator.
  const formatsWithBlack =
    declared.has('black') && (!usesRuff || isConfigured(tree, project, 'black') || hooks.includes('black'));
  const pyright = ['pyright', 'basedpyright'].find((tool) => declared.has(tool));
  const run = (command: string | false | undefined): string | undefined =>
    command ? toolCommand(project, command) : undefined;
  return checksIn(dir, [
    ['format', run(formatsWithRuff ? 'ruff format --check .' : formatsWithBlack && 'black --check .')],
    [
      'lint',
      run(usesRuff ? `ruff check${field(ruff, 'fix') ? ' --no-fix' : ''} .` : declared.has('flake8') && 'flake8'),
    ],
    ['typecheck', run(mypyCommand(tree, project) ?? pyright)],
    ['test', run(test)],
  ]);
}

function asgiCommand(tree: Tree, project: PythonProject): string | undefined {
  const file = APP_FILES.find((name) => /^app\b.*= *FastAPI\(/m.test(tree.text(pathIn(project.dir, name)) ?? ''));
  if (!file || !project.declared.has('uvicorn')) return undefined;
  const run = toolCommand(project, `uvicorn ${file.slice(0, -3).replace('/', '.')}:app --reload`);
  return commandLine({ dir: project.dir, run });
}

/** A published package extends a framework that is in its name, and Django too: a site would have a manage.py. */
function appDependencies(tree: Tree, { dir, dependencies, published, name = '' }: PythonProject): Map<string, string> {
  if (!published || APP_FILES.some((file) => tree.hasFile(pathIn(dir, file)))) return dependencies;
  const isExtended = (dependency: string): boolean =>
    dependency === 'django' || name.toLowerCase().includes(dependency);
  return new Map([...dependencies].filter(([dependency]) => !isExtended(dependency)));
}

function describe(tree: Tree, dir: string, manage: string | undefined): Component {
  const project = readPythonProject(tree, dir);
  const test = testCommand(tree, project, manage !== undefined);
  const django = (command: string): string => toolCommand(project, `python manage.py ${command}`);
  const site = manage && folderOf(manage);
  const hasCode = (): boolean => surveyedFiles(tree).some((file) => file.endsWith('.py') && isWithin(file, dir));
  return {
    ecosystem: 'python',
    dir,
    manifest: project.manifest,
    name: project.name,
    published: project.published,
    toolingOnly: project.name === undefined && !hasCode(),
    dependencies: appDependencies(tree, project),
    checks: [
      ...toolChecks(tree, project, test),
      ...(site
        ? checksIn(
            site,
            [
              ['lint', django('check')],
              ['test', !test && django('test')],
            ],
            [dir],
          )
        : []),
    ],
    start: site ? commandLine({ dir: site, run: django('runserver') }) : asgiCommand(tree, project),
  };
}

export function pythonComponents(tree: Tree): Component[] {
  const grouped = surveyedFiles(tree).filter((file) => /(?:^|\/)requirements\/[^/]+\.txt$/.test(file));
  const dirs = new Set([
    ...foldersWith(tree, /^(?:pyproject\.toml|Pipfile|setup\.cfg)$/),
    ...filesNamed(tree, /^setup\.py$/)
      .filter((file) => /setuptools|distutils/.test(tree.text(file) ?? ''))
      .map(folderOf),
    ...foldersWith(tree, REQUIREMENTS).filter((dir) => !/(?:^|\/)requirements$/.test(dir)),
    ...grouped.map((file) => folderOf(folderOf(file))),
  ]);
  const sites = new Map<string, string>();
  for (const file of filesNamed(tree, /^manage\.py$/)) {
    const home = upFrom(folderOf(file)).find((dir) => dirs.has(dir)) ?? folderOf(file);
    // Flask projects have a manage.py too.
    const isDjango = /django/i.test(tree.text(file) ?? '') || readPythonProject(tree, home).dependencies.has('django');
    if (isDjango && !sites.has(home)) sites.set(home, file);
  }
  return [...new Set([...dirs, ...sites.keys()])].map((dir) => describe(tree, dir, sites.get(dir)));
}
