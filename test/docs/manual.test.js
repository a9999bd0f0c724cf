import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { join, posix } from 'node:path';
import { describe, expect, test } from 'vitest';
import { parseConfig } from '../../src/config/read.ts';
import { stage } from '../delegate/stage.js';
import { CHECKOUT, ENV, INSTALLER, installed, read, write } from '../support/project.js';

const PAGES = ['README.md', ...readdirSync(join(CHECKOUT, 'docs')).map((name) => `docs/${name}`)].filter((path) =>
  path.endsWith('.md'),
);
const fences = (page, tag) =>
  [...read(CHECKOUT, page).matchAll(new RegExp(`^\`\`\`${tag}\n([^]*?)^\`\`\`$`, 'gm'))].map(([, text]) => text);

const OURS = /(?:^|\| )(?:harness|create-agent-harness|node \.agent-harness\/harness\.cjs) /;
const SHORTHANDS = `harness() { node .agent-harness/harness.cjs "$@"; }\ninstaller() { node "${INSTALLER}" "$@"; }\n`;
const APPROVAL = JSON.stringify({ verdict: 'approve', findings: [] });

/** As a reader would type it: optional parts left out, and an agent's name filled in. */
function typed(line) {
  return line
    .replace(/ \[[^\]]*\]/g, '')
    .replaceAll('<agent>', 'gemini')
    .replace(/^create-agent-harness/, 'installer');
}

const examples = PAGES.flatMap((page) =>
  fences(page, 'sh')
    .map((text) =>
      text
        .replaceAll('\\\n', '')
        .split('\n')
        .filter((line) => OURS.test(line)),
    )
    .filter((lines) => lines.length > 0)
    .map((lines) => ({ page, first: lines[0].slice(0, 60), lines })),
);

test.skipIf(process.platform === 'win32').each(examples)('the commands in $page run: $first', ({ lines }) => {
  const project = installed({
    'package.json': { name: 'shop', scripts: { test: 'node -e 0' } },
    'brief.md': 'Reject expired coupons.\n',
    'plan.md': '1. Check the date.\n',
    'verdict.json': APPROVAL,
    '.agent-harness/templates/.claude/rules/team.md.hbs': 'Rules for {{name}}\n',
  });
  const answer = { answer: APPROVAL };
  const { dir, env, run } = stage({ claude: answer, codex: answer, gemini: answer }, project);
  run(['delegate', '--read-only']);
  write(dir, { 'src/coupons/expiry.txt': 'before\n' });
  for (const line of lines) {
    const { status, stdout, stderr } = spawnSync('/bin/sh', ['-c', SHORTHANDS + typed(line)], {
      cwd: dir,
      env: { ...ENV, ...env },
    });
    expect(status, `${line}\n${stdout}${stderr}`).toBe(0);
    if (line.includes('handoff new')) write(dir, { 'src/coupons/expiry.txt': 'implemented\n' });
  }
});

describe.each(PAGES)('%s', (page) => {
  test('links only to pages and headings that exist', () => {
    const slug = (heading) =>
      heading
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-');
    const links = [
      ...read(CHECKOUT, page)
        .replace(/^```[\s\S]*?^```$/gm, '')
        .matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g),
    ];
    const broken = links.filter(([, file, anchor]) => {
      const target = file ? posix.join(posix.dirname(page), file) : page;
      if (!existsSync(join(CHECKOUT, target))) return true;
      return (
        anchor &&
        !read(CHECKOUT, target)
          .match(/(?<=^#+ ).*/gm)
          .map(slug)
          .includes(anchor)
      );
    });
    expect(broken.map(([link]) => link)).toEqual([]);
  });
});

test('each example of settings is a valid config', () => {
  const defaults = parseConfig();
  const isSection = (key) => defaults[key]?.constructor === Object;
  const samples = PAGES.flatMap((page) => fences(page, 'json'))
    .map((text) => JSON.parse(text))
    .filter(
      (value) =>
        Object.keys(value).some(isSection) && Object.keys(value).every((key) => key === '$schema' || key in defaults),
    );
  expect(samples.length).toBeGreaterThan(3);
  for (const sample of samples) expect(parseConfig(sample)).toMatchObject(sample);
});

test('the manual names every setting', () => {
  const manual = PAGES.map((page) => read(CHECKOUT, page)).join('\n');
  const keys = Object.entries(parseConfig()).flatMap(([key, value]) =>
    value.constructor === Object ? Object.keys(value) : key,
  );
  expect(keys.filter((key) => !new RegExp(`[\`."]${key}[\`"]`).test(manual))).toEqual([]);
});
