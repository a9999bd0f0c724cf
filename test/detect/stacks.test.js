import { describe, expect, test } from 'vitest';
import { STACKS, under } from '../support/stacks.js';
import { commandsOf, detected, stacksOf } from './outcome.js';

const library = (name, rest) => ({ 'package.json': { name, exports: './index.js', ...rest } });

const namedForFastapi = {
  'pyproject.toml': '[project]\nname="fastapi-x"\ndependencies=["fastapi"]',
  'src/fastapi_x/__init__.py': '',
};

test('an empty folder has no stack, package manager or command', () => {
  expect(detected({})).toEqual({ name: 'project', packageManager: null, stacks: [], verify: [], problems: [] });
});

describe.each(Object.entries(STACKS))('%s', (id, files) => {
  test('is found at the root', () => expect(stacksOf(files)).toEqual([id]));
  test('is found in a subfolder', () => expect(stacksOf(under('apps/main', files))).toEqual([`${id}@apps/main`]));
});

describe('a library is not the framework that it serves', () => {
  test.each([
    ['peer', library('next-x', { peerDependencies: { next: '*' }, devDependencies: { next: '1' } }), 'node'],
    ['tested against', library('store', { devDependencies: { electron: '1' }, scripts: { start: 'node x' } }), 'node'],
    [
      'but a package that starts itself in Electron is an app',
      library('draw', { devDependencies: { electron: '1' }, scripts: { start: 'electron .' } }),
      'electron',
    ],
    ['plugin', library('fastify-x', { dependencies: { fastify: '1' } }), 'node'],
    [
      'Python extension',
      { 'pyproject.toml': '[project]\nname="django-x"\ndependencies=["Django"]\nclassifiers=["Framework :: Django"]' },
      'python',
    ],
    [
      'Python extension with a manage.py for its tests',
      {
        'pyproject.toml': '[project]\nname="django-x"\nclassifiers=["Framework :: Django"]',
        'manage.py': 'import django',
      },
      'python',
    ],
    [
      'Django package under another name',
      { 'pyproject.toml': '[project]\nname="schemas"\ndependencies=["Django"]\nclassifiers=["Framework :: Django"]' },
      'python',
    ],
    ['Python extension with no classifiers', namedForFastapi, 'python'],
    ['but one with a main module is an app', { ...namedForFastapi, 'src/fastapi_x/main.py': '' }, 'fastapi'],
    [
      'and so is a starter with classifiers',
      {
        'pyproject.toml': '[project]\nname="fastapi-x"\ndependencies=["fastapi"]\nclassifiers=["Framework :: FastAPI"]',
        'app/main.py': '',
      },
      'fastapi',
    ],
    [
      'and one with a package named for another dependency',
      {
        'pyproject.toml': '[project]\nname="fastapi-x"\ndependencies=["fastapi","celery"]',
        'celery_jobs/__init__.py': '',
      },
      'fastapi',
    ],
    [
      'Python test dependency',
      { 'pyproject.toml': '[project]\nname="x"\n[dependency-groups]\ndev=["fastapi"]' },
      'python',
    ],
  ])('%s', (_, files, id) => expect(stacksOf(files)).toEqual([id]));
});

describe("what is not the project's stack", () => {
  test.each([
    'examples/a',
    'test/fixtures/a',
    'docs',
    'vendor/a',
    'templates/a',
    'scaffold',
    'packaging/npm',
    'website',
    'apps/my-demo',
    '{{slug}}',
  ])('an app in %s', (dir) => {
    const files = { ...STACKS.go, ...under(dir, STACKS.nextjs) };
    expect(detected(files)).toMatchObject({ packageManager: null, stacks: [{ id: 'go' }] });
    expect(commandsOf(files)).toEqual(commandsOf(STACKS.go));
  });

  test('but a site under src is', () => {
    expect(stacksOf({ ...STACKS.go, ...under('src/website', STACKS.nextjs) })).toEqual(['go', 'nextjs@src/website']);
  });

  test('a docs site under any name', () => {
    const site = { 'guide/package.json': { dependencies: { next: '1', nextra: '1' } } };
    expect(stacksOf({ ...STACKS.rust, ...site })).toEqual(['rust']);
  });

  test('sample code among articles', () => {
    expect(stacksOf({ ...STACKS.zenn, ...under('code/api', STACKS.fastapi) })).toEqual(['zenn']);
  });

  test('a package.json that holds only tools', () => {
    expect(stacksOf({ ...STACKS.django, 'package.json': { devDependencies: { prettier: '1' } } })).toEqual(['django']);
  });

  test.each([
    ['a web app', { name: 'x', start_url: '/' }],
    ['an MCP bundle', { manifest_version: '0.3' }],
  ])('the manifest.json of %s', (_, manifest) => {
    expect(stacksOf({ ...STACKS.node, 'public/manifest.json': manifest })).toEqual(['node']);
  });

  test('a web site is the stack where there is no other product', () => {
    expect(stacksOf(under('website', STACKS.nextjs))).toEqual(['nextjs@website']);
  });
});

test.each([
  ['WXT', { 'package.json': { devDependencies: { wxt: '1' } } }, 'chrome-extension'],
  ['web-ext', { 'package.json': { devDependencies: { 'web-ext': '1' } } }, 'chrome-extension'],
  ['a manifest in src', { ...STACKS.node, 'src/manifest.ts': '({ manifest_version: 3 })' }, 'chrome-extension'],
  ['a manifest alone', { 'manifest.json': { manifest_version: 3 } }, 'chrome-extension'],
  ['articles alone', { 'articles/a.md': '---\ntype: "tech"\npublished: false\n---\n' }, 'zenn'],
  [
    'a started dev dependency',
    { 'package.json': { scripts: { dev: 'next dev' }, devDependencies: { next: '1' } } },
    'nextjs',
  ],
  [
    'a dev dependency that builds',
    { 'package.json': { scripts: { build: 'next build' }, devDependencies: { next: '1' } } },
    'nextjs',
  ],
])('%s is enough evidence', (_, files, id) => expect(stacksOf(files)).toEqual([id]));

test("a stack has its evidence and the project's own start command", () => {
  expect(detected(under('web', STACKS.nextjs)).stacks).toEqual([
    { id: 'nextjs', dir: 'web', evidence: 'next in web/package.json', start: 'cd web && npm run dev' },
  ]);
});

describe('named presets', () => {
  const files = { ...under('web', STACKS.nextjs), ...under('api', STACKS.python) };

  test('replace the stacks, in the folders where their code is', () => {
    expect(stacksOf(files, { presets: ['fastapi', 'nextjs', 'go'] })).toEqual(['fastapi@api', 'nextjs@web', 'go']);
  });

  test("leave the project's commands as they are", () => {
    expect(detected(files, { presets: ['go'] }).verify).toEqual(detected(files).verify);
  });

  test('must exist', () => {
    expect(() => detected(files, { presets: ['next'] })).toThrow(/no preset "next".*aspnet, electron, nextjs/);
  });
});
