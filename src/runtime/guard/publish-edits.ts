import { globMatcher } from '../../base/globs.ts';
import { plainText, readText } from '../../base/text-file.ts';
import type { ToolCall } from '../hooks/event.ts';
import { type Project, projectPath } from '../project.ts';
import { fileUse } from './file-use.ts';
import type { Landing } from './landing.ts';
import { pathsOf, stepsOf } from './shell-call.ts';

/** An edit that adds a publishing line, such as `published: true`, to a file that lacks it. */
export function publishingEdit(tool: ToolCall, { root, policy }: Project): Landing | undefined {
  if (policy.publishEdits.length === 0 || (tool.kind !== 'edit' && tool.kind !== 'shell')) return undefined;
  const files =
    tool.kind === 'edit'
      ? tool.written
      : stepsOf(tool).flatMap((step) => fileUse(step).changed.flatMap((word) => pathsOf(step.cwd, word)));
  for (const { paths, line } of policy.publishEdits) {
    const isCovered = globMatcher(paths);
    const publishes = new RegExp(line, 'm');
    const adds = (before: string): boolean => {
      // In a command the line sits inside a word, as in sed's `s/a/b/`.
      if (tool.kind === 'shell') return new RegExp(line.replace(/^\^/, ''), 'm').test(tool.command);
      const after = tool.replaced ? before.replaceAll(plainText(tool.replaced), () => tool.text) : '';
      return publishes.test(plainText(tool.text)) || publishes.test(after);
    };
    for (const file of files) {
      const path = projectPath(root, file);
      if (!path || !isCovered(path)) continue;
      const before = readText(file) ?? '';
      if (!publishes.test(before) && adds(before)) return { what: `publishes ${path}`, cwd: root };
    }
  }
  return undefined;
}
