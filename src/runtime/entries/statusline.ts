import { readFileSync, writeSync } from 'node:fs';
import { messageOf } from '../../base/refusal.ts';
import { plainText } from '../../base/text-file.ts';
import { type StatusInput, statusLine } from '../hud/segments.ts';
import { userStatusLine } from '../hud/user-status-line.ts';
import { rootFor } from '../project.ts';

function render(): string {
  const text = plainText(readFileSync(0, 'utf8'));
  const input: StatusInput = JSON.parse(text.trim() || '{}');
  const root = rootFor(input.workspace?.current_dir ?? input.cwd ?? process.cwd());
  const lines = [userStatusLine(input.workspace?.project_dir ?? root, text), statusLine(root, input)];
  return lines.filter(Boolean).join('\n');
}

// Claude Code blanks the line when the command fails, so a fault is printed in its place. Writing to the descriptor
// spares loading the streams behind process.stdout.
try {
  writeSync(1, `${render()}\n`);
} catch (error) {
  writeSync(1, `agent-harness: ${messageOf(error)}\n`);
}
