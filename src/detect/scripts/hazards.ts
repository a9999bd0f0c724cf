import { starting } from './tools.ts';

export type Hazard =
  | 'watches or waits for input'
  | 'serves or starts the app'
  | 'rewrites files'
  | 'changes a database'
  | 'packages, publishes or deploys'
  | 'installs software or starts containers'
  | 'hides its result'
  | 'is a placeholder'
  | 'calls itself or nests too deeply';

const INSTALLS: Hazard = 'installs software or starts containers';
export const WATCHES: Hazard = 'watches or waits for input';
export const SERVES: Hazard = 'serves or starts the app';
export const REWRITES: Hazard = 'rewrites files';
export const MIGRATES: Hazard = 'changes a database';
export const SHIPS: Hazard = 'packages, publishes or deploys';

/** One of these arguments, unless it is switched off. */
const flag = (names: string): RegExp => new RegExp(` (?:${names.split(' ').join('|')})(?![\\w:./-]|[= ]false)`);

const ONE_SHOT = / (?:--watch(?:All)?[= ]false|--no-watch)(?= |$)/;
const CHECKS_ONLY = flag('-c --check --check-only --diff --list-different --dry-run --verify-no-changes');

interface Rule {
  hazard: Hazard;
  when: RegExp;
  and?: RegExp;
  unless?: RegExp;
  /** The tool runs once when the variable CI is set. */
  onceInCi?: true;
}

const RULES: Rule[] = [
  {
    hazard: WATCHES,
    when: flag('--watch(?:All|-all|-path)? --ui --open --interactive --inspect-brk --looponfail --pdb --continuous'),
  },
  {
    hazard: WATCHES,
    when: starting(
      'tsc tsgo vue-tsc vitest vite mocha ava tap webpack rollup tsdown babel swc nest sass tailwindcss postcss esw',
    ),
    and: flag('-c?wc?'),
  },
  {
    hazard: WATCHES,
    when: starting('(?:\\w+-)?vitest'),
    unless: flag('run --run --watch[=\\s]false --no-watch'),
    onceInCi: true,
  },
  {
    hazard: WATCHES,
    when: starting('(?:react-scripts|craco|react-app-rewired|rescripts|kcd-scripts)~test'),
    unless: / --watchAll[= ]false/,
    onceInCi: true,
  },
  { hazard: WATCHES, when: starting('ng~test'), unless: ONE_SHOT },
  { hazard: WATCHES, when: starting('karma~start'), unless: flag('--single-?[rR]un') },
  { hazard: WATCHES, when: starting('playwright'), and: flag('--debug') },
  { hazard: WATCHES, when: starting('vue-cli-service~test:e2e'), unless: flag('--headless') },
  { hazard: WATCHES, when: starting('testem'), unless: flag('ci') },
  {
    hazard: WATCHES,
    when: starting(
      'nodemon onchange chokidar watch watchexec npm-watch tsc-watch ts-node-dev tsnd entr air ptw pytest-watch(?:er)? guard bacon majestic cypress~open eslint-interactive (?:vitest|turbo|nx|tsx|vp~test)~(?:watch|dev) ember~test~.*(?:--serve|-s|--server)',
    ),
  },

  { hazard: SERVES, when: /^(?:vite|wxt|next|nuxt|electron-vite|parcel)(?: -.*| \S+\.html.*)?$/ },
  {
    hazard: SERVES,
    when: starting(
      'webpack~(?:serve|s) webpack-dev-server http-server live-server browser-sync sirv http\\.server uvicorn gunicorn hypercorn daphne puma foreman pm2 electronmon start-server-and-test start-test server-test wait-on (?:flask|fastapi|streamlit|web-ext)~run rails~s expo~run:\\w+ (?:mvnw?|gradlew?)~.*(?:bootRun|:run|:dev)',
    ),
  },
  {
    hazard: SERVES,
    when: /^(?:node|tsx|ts-node|bun|python3?)(?: -\S+)* (?:\.\/)?(?:(?:src|dist|build|lib|bin)\/)?(?:\.|index|main|app|bot|www)(?:\.\w+)?$/,
    unless: flag('--test --check -c'),
  },
  { hazard: SERVES, when: starting('electron'), unless: /\b(?:tests?|spec|vitest|jest|mocha)\b/ },
  { hazard: SERVES, when: flag('--serve --servedir --reload --hot') },

  {
    hazard: REWRITES,
    when: flag(
      '--fix(?:-only|-suggestions|-dangerously)? --suppress-all --write --apply --apply-unsafe --in-place --auto-?correct(?:-all)? --(?:test-)?update-?[sS]napshots? --snapshot-update',
    ),
  },
  { hazard: REWRITES, when: starting('prettier gofmt gofumpt goimports shfmt codespell'), and: flag('-l?w') },
  {
    hazard: REWRITES,
    when: starting('jest vitest ava playwright (?:react-scripts|bun)~test'),
    and: flag('-u --update'),
  },
  { hazard: REWRITES, when: starting('tap'), and: flag('--snapshot') },
  { hazard: REWRITES, when: starting('markdownlint'), and: flag('-f') },
  { hazard: REWRITES, when: starting('js-beautify'), and: flag('-r --replace') },
  { hazard: REWRITES, when: starting('rubocop'), and: flag('-a -A -x') },
  { hazard: REWRITES, when: starting('sed perl autopep8 yapf clang-format'), and: / -p?i/ },
  { hazard: REWRITES, when: starting('remark'), and: flag('-\\w*o\\w* --output') },
  {
    hazard: REWRITES,
    when: starting(
      'black isort oxfmt rustfmt pyupgrade pretty-quick prettier-standard organize-imports-cli sort-package-json fixpack (?:ruff|dotnet)~format (?:cargo|deno|dprint|go|nix|terraform|golangci-lint|vp)~fmt',
    ),
    unless: CHECKS_ONLY,
  },
  { hazard: REWRITES, when: starting('ultracite'), unless: flag('check lint doctor') },
  { hazard: REWRITES, when: starting('vue-cli-service~lint'), unless: flag('--no-fix') },
  {
    hazard: REWRITES,
    when: starting(
      'lint-staged pre-commit prek lefthook doctoc go~(?:generate|mod~(?:tidy|vendor)) git~(?:add|commit|checkout|restore|reset|clean|stash|pull|tag) (?:mvnw?|gradlew?)~.*(?:spotless:?[aA]pply|[fF]ormat)',
    ),
    unless: flag('-diff'),
  },
  { hazard: REWRITES, when: starting('rm rimraf'), and: / (?:\.\/)?(?:src|app|node_modules)\/?(?= |$)/ },

  {
    hazard: MIGRATES,
    when: starting(
      'prisma~db drizzle-kit~(?:push|drop|up|generate) alembic~(?:upgrade|downgrade|revision) dbmate postgrator flyway liquibase goose dropdb createdb psql mysql supabase~db dotnet~ef typeorm\\S*~.*schema:\\w+',
    ),
  },
  { hazard: MIGRATES, when: starting('rails rake sequelize(?:-cli)?'), and: / db:/ },
  { hazard: MIGRATES, when: starting('manage\\.py~(?:makemigrations|flush|loaddata)'), unless: CHECKS_ONLY },

  {
    hazard: SHIPS,
    when: starting(
      'electron-builder electron-packager electron-forge (?:tauri|nextron)~build vue-cli-service~electron:build quasar~build~.*electron eas vercel netlify gh-pages surge semantic-release release-it np bumpp standard-version changeset goreleaser twine codecov coveralls goveralls chromatic aws gcloud az kubectl scp ssh gh git~push (?:npm|pnpm|yarn)~version dotnet~(?:pack|nuget) web-ext~sign sentry-cli',
    ),
    unless: / install-app-deps/,
  },
  { hazard: SHIPS, when: flag('--publish --deploy'), unless: / --publish[= ]never/ },
  {
    hazard: INSTALLS,
    when: starting('(?:npm|pnpm|yarn|bun)~(?:install|i|add|update)'),
    unless: flag('--frozen-lockfile --immutable'),
  },
  {
    hazard: INSTALLS,
    when: starting(
      'docker(?:-compose)? podman(?:-compose)? apt(?:-get)? brew (?:pip3?|go|cargo|gem|uv~pip|uv~tool)~install go~get rustup',
    ),
  },
];

export function hazardOf(command: string, inCi: boolean): Hazard | undefined {
  return RULES.find(
    ({ when, and, unless, onceInCi }) =>
      when.test(command) && (and?.test(command) ?? true) && !unless?.test(command) && !(onceInCi && inCi),
  )?.hazard;
}
