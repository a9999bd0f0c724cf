import { join } from 'node:path';
import { writeAtomically } from '../../base/atomic-file.ts';
import { attempt } from '../../base/attempt.ts';
import { tryGit } from '../../base/git.ts';
import { LOCAL_DIR } from '../../base/layout.ts';
import { readText } from '../../base/text-file.ts';
import { plainHead } from './git-files.ts';
import { shortened } from './wording.ts';

/** Its first line is the head that the rest was listed for. */
const CACHE_FILE = `${LOCAL_DIR}/cache/recent-commits.txt`;
const DECORATIONS = ['--decorate=short', '--decorate-refs=HEAD', '--decorate-refs=refs/heads/'];
const LOG = ['log', '-5', '--no-show-signature', ...DECORATIONS, '--format=%D%x00%h %s'];

function recentLog(root: string): string | undefined {
  const head = plainHead(root);
  const cached = head && readText(join(root, CACHE_FILE));
  if (cached?.startsWith(`${head}\n`)) return cached.slice(cached.indexOf('\n') + 1);
  const log = tryGit(root, LOG);
  if (head && log) attempt(() => writeAtomically(join(root, CACHE_FILE), `${head}\n${log}`));
  return log;
}

/** The branch and up to five commits, one on a line. */
export function recentCommits(root: string, count: number, width: number): string[] {
  const log = recentLog(root);
  if (!log) return [];
  const branch = /^HEAD -> ([^,\0]+)/.exec(log)?.[1];
  const commits = log.split('\n', count).map((line) => shortened(line.slice(line.indexOf('\0') + 1), width));
  return [`${branch ? `Branch ${shortened(branch, 60)}` : 'Detached HEAD'}. Recent commits:`, ...commits];
}
