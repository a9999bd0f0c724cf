// Signs of harm in commands whose arguments alone do not tell.
import { type Hazard, MIGRATES, REWRITES, SERVES, SHIPS, WATCHES } from './hazards.ts';

/** For a program that is not known: words in its name, its first operands or its script's name that give its purpose away. */
const TELLING_WORDS: [Hazard, RegExp][] = [
  [WATCHES, /\bwatch\b/],
  [SERVES, /^(?:dev|serve|server|start|preview|studio|runserver)$|\bdev-?server\b|^(?:start|serve)\b/],
  [REWRITES, /^(?:fix|format|fmt|eject|bump|upgrade|update)$|\b(?:auto)?fix$|^(?:bump|update|fix)\b/],
  [
    MIGRATES,
    /\b(?:migrate|seed)\b|^migrations?\b|\b(?:db|database)\W(?:reset|push|setup|init)|\b(?:reset|setup|init)\W(?:db|database)/,
  ],
  [SHIPS, /\b(?:deploy|publish|upload|submit)\b|^release\b/],
];

export function hazardByWords(words: string[]): Hazard | undefined {
  const names = words
    .filter((word) => word[0] !== '-' && !/[.-](?:test|spec)\./.test(word))
    .slice(0, 7)
    .map((word) =>
      word
        .replace(/^.*[\\/]|\.\w+$/gs, '')
        .replaceAll('_', '-')
        .toLowerCase(),
    );
  return TELLING_WORDS.find(([, pattern]) => names.some((name) => pattern.test(name)))?.[0];
}

/** The variables that tell a test runner to write its snapshots anew. */
const UPDATES_SNAPSHOTS = /^(?:TAP_SNAPSHOT|UPDATE_(?:SNAP|GOLDEN|EXPECT)\w*|\w*(?:SNAPSHOTS?|INSTA)_UPDATE)$/;

export function hazardByVariables(env: Record<string, string>): Hazard | undefined {
  const isOn = (name: string): boolean => !/^(?:0|false|no|none|)$/.test(env[name] ?? '');
  return Object.keys(env).some((name) => UPDATES_SNAPSHOTS.test(name) && isOn(name)) ? REWRITES : undefined;
}

const MIGRATION_CODE =
  /prisma (?:migrate (?:deploy|dev|reset)|db push)|drizzle-kit (?:push|migrate)|drizzle-orm\/[\w-]+\/migrator|\.migrate\.latest\(|\.runMigrations\(/;

/** What the config or program file that a command loads gives away. `read` takes a path from the command's folder. */
export function hazardByFile(command: string, inCi: boolean, read: (path: string) => string): Hazard | undefined {
  if (/^webpack(?: |$)/.test(command)) {
    const config = / (?:--config|-c)[= ](\S+)/.exec(command)?.[1] ?? 'webpack.config.js';
    return /^[ \t]*watch: *true/m.test(read(config)) ? WATCHES : undefined;
  }
  const file =
    /^(?:node|tsx|ts-node|esno|\S+\.[cm]?[jt]s)\b/.test(command) && /\S+\.[cm]?[jt]s(?= |$)/.exec(command)?.[0];
  if (!file) return undefined;
  // The test script of an ejected Create React App adds the flag itself.
  if (!inCi && file.endsWith('test.js') && /\.push\([^\n]{0,80}--watch/.test(read(file))) return WATCHES;
  return MIGRATION_CODE.test(read(file)) ? MIGRATES : undefined;
}
