// What single commands do. Patterns are matched against the program's name and arguments, joined by spaces.
import type { CheckKind } from '../detection.ts';

/** A command that starts with one of these, each a regular expression; `~` stands for a space. */
export function starting(commands: string): RegExp {
  return new RegExp(`^(?:${commands.trim().split(/\s+/).join('|').replaceAll('~', ' ')})(?= |$)`);
}

/** The first match counts. */
const CHECKERS: [RegExp, ...CheckKind[]][] = [
  [starting('(?:tsc|tsgo|vue-tsc)~(?:.*~)?--no[eE]mit'), 'typecheck'],
  [starting('tsc tsgo vue-tsc'), 'typecheck', 'build'],
  [
    starting(`svelte-check astro~check nux[it]~typecheck tsd tstyche flow attw deno~check vitest~.*--typecheck\\.only
      mypy pyright basedpyright ty~check pyrefly~check cargo~check srb~tc`),
    'typecheck',
  ],
  [
    starting(`vitest jest mocha _mocha ava tap tape borp uvu jasmine karma~start qunit lab wtr web-test-runner testem
      (?:node|tsx)~(?:.*~)?--test (?:bun|deno|ng|ember|vp|rstest|hardhat|forge)~test cucumber-js
      (?:react-scripts|craco|react-app-rewired|rescripts|tsdx|dts|kcd-scripts)~test vue-cli-service~test:unit
      pytest py\\.test unittest tox nox runtests\\.py (?:manage\\.py|django|django-admin)~test rspec (?:rails|rake)~(?:test|spec)
      go~test gotestsum ginkgo cargo~(?:test|nextest) dotnet~test (?:mvnw?|gradlew?)~(?:.*~)?(?:test|verify|check)
      ctest phpunit pest mix~test swift~test flutter~test`),
    'test',
  ],
  [
    starting(`(?:prettier|oxfmt|black|isort|dprint|ruff~format|(?:cargo|deno)~fmt)~(?:.*~)?(?:-c|-l|--check(?:-only)?|check|--list-different)
      biome~format gofmt gofumpt goimports dotnet~format`),
    'format',
  ],
  [
    starting(`eslint eslint_d oxlint xo standard ts-standard semistandard neostandard tslint jshint stylelint textlint
      markdownlint(?:-cli2?)? remark cspell publint rslint biome~(?:check|lint|ci) ultracite~(?:check|lint) gts~(?:lint|check)
      (?:next|ng|expo|deno|web-ext|vue-cli-service|vp)~lint vp~check ruff flake8 pylint bandit codespell rubocop standardrb
      manage\\.py~check go~vet golangci-lint staticcheck golint revive cargo~clippy shellcheck`),
    'lint',
  ],
  [
    starting(`(?:next|vite|electron-vite|astro|nux[it]|ng|nest|remix|react-router|wxt|plasmo|extension|parcel|gatsby|rsbuild|rslib)~build
      (?:react-scripts|craco|react-app-rewired|vue-cli-service|bun|vp|go|cargo|dotnet)~build
      webpack rspack rollup rolldown esbuild tsup tsdown unbuild bunchee microbundle babel swc`),
    'build',
  ],
];

/** Tests that drive a running app or a browser. */
export const END_TO_END = starting('playwright~test cypress~run wdio nightwatch testcafe detox ng~e2e');

/** Steps around a check that neither check anything nor do harm. */
export const INCIDENTAL =
  starting(`echo printf true false : exit cd pushd popd set export unset test \\[\\[? if then else elif fi
  for do done case esac \\{ \\} pwd dirname which command type sleep cat ls find grep awk sed tr sort head tail wc tee diff
  mkdir mkdirp touch cp cpy cpx copyfiles ncp mv chmod rm rimraf premove del del-cli shx
  git~(?:diff|status|rev-parse|ls-files|describe|log) go~(?:clean|list|env|version|tool~cover|mod~(?:download|verify))
  coverage~(?:report|html|xml|combine|erase) (?:nyc|c8)~(?:report|check-coverage) prisma~generate next~typegen
  wxt~prepare svelte-kit~sync nux[it]~prepare playwright~install uv~sync node~-e~console\\.log\\([^)]*\\);?$`);

export function kindsOf(command: string): CheckKind[] {
  const [, ...kinds] = CHECKERS.find(([pattern]) => pattern.test(command)) ?? [];
  return kinds;
}
