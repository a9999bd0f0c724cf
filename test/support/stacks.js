// The smallest project that each preset recognises, for tests of what is installed.
const node = (dependencies, scripts = {}) => ({
  'package.json': { name: 'shop', scripts: { lint: 'eslint .', test: 'vitest run', ...scripts }, dependencies },
  'package-lock.json': { lockfileVersion: 3 },
});
const python = (dependency) => ({
  'pyproject.toml': `[project]\nname = "shop"\ndependencies = [${dependency}]\n[dependency-groups]\ndev = ["pytest", "ruff"]\n`,
  'uv.lock': '',
  'tests/test_shop.py': '',
});
const dotnet = (sdk) => ({ 'Shop.csproj': `<Project Sdk="${sdk}"></Project>\n` });

export const STACKS = {
  aspnet: dotnet('Microsoft.NET.Sdk.Web'),
  electron: node({ electron: '1' }, { dev: 'electron .' }),
  nextjs: node({ next: '1' }, { dev: 'next dev', build: 'next build', typecheck: 'tsc --noEmit' }),
  'chrome-extension': { ...node({}), 'manifest.json': { manifest_version: 3, name: 'shop', version: '1' } },
  fastify: node({ fastify: '1' }, { dev: 'node --watch app.js' }),
  fastapi: python('"fastapi"'),
  django: { ...python('"django"'), 'manage.py': 'import django\n' },
  rails: { Gemfile: 'gem "rails"\n', 'bin/rails': '', 'config/application.rb': '', 'test/shop_test.rb': '' },
  zenn: { ...node({ 'zenn-cli': '1' }), 'articles/first.md': '---\npublished: false\n---\n' },
  node: node({}),
  python: python(''),
  dotnet: dotnet('Microsoft.NET.Sdk'),
  go: { 'go.mod': 'module example.com/shop\n', 'main.go': 'package main\n' },
  rust: { 'Cargo.toml': '[package]\nname = "shop"\n' },
  jvm: { 'pom.xml': '<project></project>\n' },
};

export function under(dir, files) {
  return Object.fromEntries(Object.entries(files).map(([path, content]) => [`${dir}/${path}`, content]));
}

export const MONOREPO = { ...under('apps/web', STACKS.nextjs), ...under('apps/api', STACKS.fastapi) };
