import { describe, expect, test } from 'vitest';
import { STACKS, under } from '../support/stacks.js';
import { commandsOf, detected, stacksOf } from './outcome.js';

const cases = (name, rows) =>
  describe(name, () => {
    test.each(rows)('%s', (_, files, commands) => expect(commandsOf(files)).toEqual(commands));
  });

const project = (rest) => ({ 'pyproject.toml': `[project]\nname = "shop"\n${rest}` });

cases('Python', [
  ['uv', STACKS.python, ['uv run ruff check .', 'uv run pytest']],
  [
    'uv with tools outside the default group',
    { ...project('[project.optional-dependencies]\nqa=["pytest"]\n[dependency-groups]\nlint=["ruff"]'), 'uv.lock': '' },
    ['uv run --group lint ruff check .', 'uv run --extra qa pytest'],
  ],
  [
    "a uv workspace's member",
    { 'pyproject.toml': '', 'uv.lock': '', ...under('api', project('dependencies=["pytest"]')) },
    ['cd api && uv run pytest'],
  ],
  [
    'Poetry',
    { 'pyproject.toml': '[tool.poetry.group.dev.dependencies]\npytest="*"\nblack="*"' },
    ['poetry run black --check .', 'poetry run pytest'],
  ],
  ['Pipenv', { Pipfile: '[dev-packages]\npytest = "*"' }, ['pipenv run pytest']],
  ['pip', { 'requirements/dev.txt': 'pytest==8  # tests\nflake8' }, ['flake8', 'python -m pytest']],
  ['Black that only sits beside Ruff', { 'requirements.txt': 'ruff\nblack' }, ['ruff check .']],
  ['ruff set to fix', project('[tool.ruff]\nfix = true'), ['ruff check --no-fix .']],
  ['mypy with its config', { ...project('dependencies=["mypy"]\n[tool.mypy]'), 'src/a.py': '' }, ['mypy src']],
  ['unittest', { ...project(''), 'tests/test_a.py': 'import unittest' }, ['python -m unittest discover -s tests']],
  ['no tests and no tools', project(''), []],
  [
    'Django in a subfolder',
    { 'requirements.txt': 'Django ~=5.0', 'src/manage.py': '' },
    ['cd src && python manage.py check', 'cd src && python manage.py test'],
  ],
  [
    'Django with pytest',
    { 'requirements.txt': 'django\npytest_django', 'manage.py': '' },
    ['python manage.py check', 'python -m pytest'],
  ],
]);

const WEB = '<Project Sdk="Microsoft.NET.Sdk.Web" />';
const TESTS = '<Project Sdk="Microsoft.NET.Sdk"><ItemGroup><PackageReference Include="xunit" /></ItemGroup></Project>';
const projects = { 'src/Web/Web.csproj': WEB, 'tests/Unit/Unit.csproj': TESTS };
const sln = (...paths) => paths.map((path) => `Project("{1}") = "P", "${path}", "{2}"\r\nEndProject\r\n`).join('');
const SOLUTION = sln('src\\Web\\Web.csproj', 'tests\\Unit\\Unit.csproj');
const SLNX = '<Solution><Project Path="src/Web/Web.csproj" /></Solution>';

cases('.NET', [
  ['one solution', { ...projects, 'Shop.sln': SOLUTION }, ['dotnet build', 'dotnet test']],
  [
    'the widest of several solutions is named',
    { ...projects, 'A.slnx': SLNX, 'My Shop.sln': SOLUTION },
    ['dotnet build "My Shop.sln"', 'dotnet test "My Shop.sln"'],
  ],
  ['no test project', { 'src/Web/Web.csproj': WEB, 'Shop.slnx': SLNX }, ['dotnet build']],
  [
    'the new test runner',
    {
      ...projects,
      'A.sln': SOLUTION,
      'B.slnx': SLNX,
      'global.json': '{ // c\n"test":{"runner":"Microsoft.Testing.Platform"}}',
    },
    ['dotnet build A.sln', 'dotnet test --solution A.sln'],
  ],
  [
    'no solution',
    projects,
    ['cd src/Web && dotnet build', 'cd tests/Unit && dotnet build', 'cd tests/Unit && dotnet test'],
  ],
]);

test('a web project among the samples does not make a library ASP.NET', () => {
  const files = { 'A.sln': sln('Lib/Lib.csproj', 'samples/W/W.csproj'), 'Lib/Lib.csproj': '<Project />' };
  expect(stacksOf({ ...files, 'samples/W/W.csproj': WEB })).toEqual(['dotnet']);
});

test.each([
  ['a sample beside a NuGet package', 'WebApiSample', '<PackageId>Lib</PackageId>', 'dotnet'],
  ['a demo beside a program', 'Lib.Demo', '<OutputType>Exe</OutputType>', 'dotnet'],
  ['the product beside its own class library', 'Website', '', 'aspnet'],
])('a web project is %s', (_, name, property, id) => {
  const files = {
    'A.sln': sln('Lib/Lib.csproj', `${name}/W.csproj`),
    'Lib/Lib.csproj': `<Project><PropertyGroup>${property}</PropertyGroup></Project>`,
    [`${name}/W.csproj`]: WEB,
  };
  expect(stacksOf(files)).toEqual([id]);
});

test('a solution in a subfolder checks every change when it lists a project outside', () => {
  const files = { ...projects, 'src/A.sln': sln('Web/Web.csproj', '../tests/Unit/Unit.csproj') };
  expect(detected(files).verify).toContainEqual({ kind: 'test', dir: 'src', run: 'dotnet test' });
});

cases('Ruby', [
  ['Rails', STACKS.rails, ['bin/rails test']],
  ['Standard', { Gemfile: "gem 'rails'\ngem 'standardrb'" }, ['bundle exec standardrb', 'bundle exec rails test']],
  [
    'RSpec and RuboCop',
    { Gemfile: "gem 'rails'\n# gem 'standard'\n  gem 'rubocop-rails'", '.rspec': '', 'bin/rubocop': '' },
    ['bin/rubocop', 'bundle exec rspec'],
  ],
]);

cases('Go', [
  [
    'each module',
    { ...STACKS.go, ...under('otel', STACKS.go), ...under('tools', STACKS.go) },
    ['go vet ./...', 'go test ./...', 'cd otel && go vet ./...', 'cd otel && go test ./...'],
  ],
  ['golangci-lint', { ...STACKS.go, '.golangci.yml': '' }, ['golangci-lint run', 'go test ./...']],
  [
    'golangci-lint set to fix',
    { ...STACKS.go, '.golangci.yml': 'issues:\n  fix: true' },
    ['go vet ./...', 'go test ./...'],
  ],
]);

cases('Rust', [
  [
    'a workspace',
    { 'Cargo.toml': '[workspace]', 'rustfmt.toml': '', ...under('crates/a', STACKS.rust) },
    ['cargo fmt --all --check', 'cargo clippy --workspace', 'cargo test --workspace'],
  ],
]);

cases('the JVM', [
  ['Maven with modules', { ...STACKS.jvm, ...under('core', STACKS.jvm) }, ['mvn test']],
  ['the Maven wrapper', { ...STACKS.jvm, mvnw: '' }, ['./mvnw test']],
  ['the Gradle wrapper', { 'settings.gradle.kts': '', gradlew: '' }, ['./gradlew test']],
  ['Kotlin Multiplatform', { 'build.gradle.kts': 'kotlin("multiplatform")' }, ['gradle check']],
  ["React Native's shell", { 'package.json': {}, 'android/build.gradle': '' }, []],
]);

cases('make and just', [
  [
    'a target replaces the tool that it runs',
    { ...STACKS.go, Makefile: 'GO ?= go\n.PHONY: test\ntest:\n\t@$(GO) test -race \\\n\t  ./...\n' },
    ['go vet ./...', 'make test'],
  ],
  [
    'a target for part of the tests does not',
    { ...STACKS.go, Makefile: 'unit-test:\n\tgo test -short ./...\n' },
    ['go vet ./...', 'go test ./...'],
  ],
  [
    'a target with a harmful prerequisite is passed over',
    { ...STACKS.go, Makefile: 'fmt:\n\tgofmt -w .\ntest: fmt\n\tgo test ./...\n' },
    ['go vet ./...', 'go test ./...'],
  ],
  [
    'a target that needs an activated environment is passed over',
    { ...STACKS.python, Makefile: 'test:\n\tpytest\n' },
    ['uv run ruff check .', 'uv run pytest'],
  ],
  [
    'recipes',
    {
      ...STACKS.rust,
      justfile: 'mode := "--fix"\n@test *args:\n  cargo test {{args}}\nlint:\n  cargo clippy {{ mode }}\n',
    },
    ['cargo clippy', 'just test'],
  ],
  ['a recipe that needs an argument', { justfile: 'test name:\n  cargo test {{name}}\n' }, []],
  ['a project of no known stack', { Makefile: 'test:\n\t./run-checks\n' }, ['make test']],
]);

describe('a Python package with a test runner of its own', () => {
  const python = { 'pyproject.toml': '[project]\nname="x"' };

  test('runs its runtests.py, through make where a target does', () => {
    expect(commandsOf({ ...python, 'runtests.py': '' })).toEqual(['python runtests.py']);
    expect(commandsOf({ ...python, 'runtests.py': '', Makefile: 'test:\n\t./runtests.py\n' })).toEqual(['make test']);
  });

  test("keeps its make target beside another language's tests", () => {
    const files = { ...python, 'package.json': { scripts: { test: 'jest' } } };
    expect(commandsOf({ ...files, Makefile: 'test:\n\tpython -m django test\n' })).toEqual(['npm test', 'make test']);
    expect(commandsOf({ ...files, Makefile: 'test:\n\tnpm test\n' })).toEqual(['npm test']);
  });
});
