import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { configure, git, repository, write } from '../support/project.js';
import { before, outcome, shell, shipped } from './events.js';

const scripts = {
  test: 'node -e 0',
  release: 'npm run build && npm run upload',
  upload: 'cross-env A=1 npm publish',
  build: 'npm run build',
  postbundle: 'git push origin main',
  all: 'run-s build up*',
  rehearse: 'npm publish --dry-run',
  scripted: 'bash scripts/release.sh',
};
const { root } = shipped({
  'package.json': { scripts, workspaces: ['packages/*'] },
  'packages/a/package.json': { name: 'a', scripts: { ship: 'npm publish' } },
  'packages/b/package.json': { name: 'b', scripts: { ship: 'echo nothing' } },
  'scripts/release.sh': '#!/bin/sh\nset -e\nnpm publish\n',
  'scripts/release.ps1': 'if ($?) { npm publish }\n',
  'bin/ship': '#!/usr/bin/env bash\ngit push\n',
  Makefile: 'test:\n\tnpm test\nrelease: test\n\t@npm publish\nship: release\n',
  justfile: 'test:\n  npm test\nrelease: test\n  cargo publish\n',
  'scripts/tasks.sh': 'case $1 in\n  test) npm test ;;\n  ship) npm publish ;;\nesac\n',
});
configure(root, { gate: { commands: ['./scripts/tasks.sh ship'] } });
git(root, 'branch', 'feature', git(root, 'commit-tree', '-p', 'HEAD', '-m', 'work', 'HEAD^{tree}'));
git(root, 'tag', 'v1');
git(root, 'config', 'alias.up', 'push origin');
git(root, 'config', 'alias.ship', '!npm test && git push origin main');
const feature = join(root, '..', 'feature');
git(root, 'worktree', 'add', '-q', '-b', 'topic', '--track', feature, 'origin/main');

const expectOutcome =
  (expected, dir = root, syntax = 'posix') =>
  async (command) =>
    expect(outcome(await shell(dir, command, syntax))).toBe(expected);

describe('on the default branch', () => {
  test.each([
    'git push',
    'git -C . push',
    'FOO=1 git push 2>&1',
    'git --no-pager -c a.b=c push -u origin HEAD',
    'git push --force-with-lease origin +main',
    'git push -o ci.skip origin',
    'git push origin "$(git branch --show-current)"',
    'git push origin :main',
    'git push origin $BRANCH',
    'sh -c "cd src && git push"',
    'npm test && (git push | tail -1)',
    'echo $(git push)',
    'git up',
    'git ship',
    'git merge feature',
    'git merge --no-ff -m "Merge it" feature',
    'git pull origin feature',
    'git rebase feature',
    'git checkout src/a.js && git push',
    'gh pr merge 12 --squash',
    'gh -R a/b pr merge',
    'gh api -X PUT repos/a/b/pulls/1/merge',
    'gh release create v1',
    'npm publish',
    'npm -w a publish',
    'pnpm --filter a publish --no-git-checks',
    'yarn workspace a npm publish',
    'npx -y pnpm@9 -r publish',
    'npm run release',
    'yarn release',
    'npm run bundle',
    'npm run all',
    'npm run scripted',
    'cd src && npm run upload',
    'npm run ship -w a',
    'npm --prefix packages/a run ship',
    'turbo run ship',
    './scripts/release.sh',
    './scripts/tasks.sh ship',
    'pwsh -File scripts/release.ps1',
    'bin/ship',
    'make -j4 test ship',
    'make -C . release',
    'cd src && just release',
    'pnpm changeset publish',
    'pnpm --filter a exec vercel --prod',
    'docker --context x push image',
    'dotnet nuget push a.nupkg',
    './gradlew clean :lib:publish',
    'npx vercel --yes --prod',
    'python -m twine upload dist/*',
  ])('is caught: %s', expectOutcome('ask'));

  test.each([
    'git stash push',
    'git commit -m "git push && npm publish"',
    "git commit -F - <<'EOF'\ngit push\nEOF",
    'echo git push',
    'grep -r "npm publish" docs # git push',
    'git log --grep push',
    'git push origin feature',
    'git push origin HEAD:feature',
    'git push origin main:backup',
    'git push origin --delete feature',
    'git push origin "fix/$NAME"',
    'git push origin v1',
    'git push --dry-run',
    'git push -n',
    'git push --help',
    'git checkout -b new && git commit -am a && git push -u origin HEAD',
    'git switch feature && git merge main && git push',
    'git pull',
    'git pull --rebase origin main',
    'git fetch origin main',
    'git merge origin/main',
    'git merge --ff-only @{u}',
    'git merge --abort',
    'git merge-base main feature',
    'git rebase -i HEAD~2',
    'git rebase main feature',
    'gh pr create --title merge',
    'gh pr view 12',
    'gh release list',
    'npm publish --dry-run',
    'npm install publish',
    'npm view a publish',
    'npm test',
    'npm run build',
    'npm run rehearse',
    'npm run release -- --dry-run',
    'npm run ship -w b',
    './scripts/tasks.sh test',
    'bash -n scripts/release.sh',
    'make',
    'make -n release',
    'just test',
    'pnpm add release-it',
    'docker run --rm image push',
    'dotnet publish',
    './gradlew publishToMavenLocal',
    'vercel build --prod',
  ])('goes through: %s', expectOutcome('pass'));

  test.each([
    'git.exe push',
    '& "C:\\Program Files\\Git\\cmd\\git.exe" push origin main',
    '$env:CI = "1"; npm test; if ($?) { npm.cmd publish }',
    'pwsh -Command "git push"',
  ])('is caught in PowerShell: %s', expectOutcome('ask', root, 'powershell'));

  test('a push from an unrelated repository goes through', () =>
    expectOutcome('pass')(`git -C "${repository()}" push`));
});

describe('on a feature branch, in a linked worktree', () => {
  test.each([
    'git push origin HEAD:main',
    'git push origin topic:refs/heads/main',
    'git push --all',
    'git -c push.default=upstream push',
    'git checkout main && git merge topic',
    'git fetch . topic:main',
    'git branch -f main',
    `git -C "${root}" merge topic`,
    'gh pr merge',
  ])('is caught: %s', expectOutcome('ask', feature));

  test.each([
    'git push',
    'git push -u origin HEAD',
    'git merge main',
    'git merge feature',
    'git pull origin main',
    'git rebase origin/main',
    'git fetch origin main:main',
    'git checkout main -- src/a.js && git push',
  ])('goes through: %s', expectOutcome('pass', feature));
});

describe('an edit that publishes', () => {
  const { root: blog } = shipped({ 'articles/draft.md': 'published: false\r\n' }, ['--preset', 'zenn']);
  write(blog, { 'articles/live.md': 'published: true\n' });
  const edit = (path, text, replaced) =>
    before(blog, { kind: 'edit', written: [join(blog, path)], deleted: [], text, replaced });

  test.each([
    ['articles/draft.md', 'published: true', 'published: false', 'ask'],
    ['articles/draft.md', 'true', 'false', 'ask'],
    ['articles/new.md', '---\npublished: true\n---\n', undefined, 'ask'],
    ['articles/draft.md', 'More text.', undefined, 'pass'],
    ['articles/live.md', 'published: true\nMore text.', undefined, 'pass'],
    ['README.md', 'published: true', undefined, 'pass'],
  ])('%s gets %j in place of %j: %s', async (path, text, replaced, expected) => {
    expect(outcome(await edit(path, text, replaced))).toBe(expected);
  });

  test('is caught in the shell too', async () => {
    await expectOutcome('ask', blog)("sed -i 's/published: false/published: true/' articles/*.md");
    await expectOutcome('pass', blog)("grep -l 'published: true' articles/*.md");
  });
});
