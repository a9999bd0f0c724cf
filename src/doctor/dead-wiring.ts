import { HARNESS } from '../base/layout.ts';
import { lineAt } from '../formats/lines.ts';
import type { ProjectView } from '../plan/wanted.ts';
import { type Finding, notice } from './finding.ts';

/** What guides and older kits still show, and today's clients no longer have. */
const DEAD_WIRING: { pattern: RegExp; message: string; fix: string }[] = [
  {
    // As a command line, or as a command with its arguments in JSON or TOML.
    pattern: /(?<![\w.-])codex(?:\.cmd|\.exe|@[\w.]+)?(?:["'\s,:=[]|\bargs\b){1,80}mcp-server(?![\w-])/,
    message: '`codex mcp-server` is dead: Codex no longer has that command, so the server fails to start.',
    fix: `Delete it. \`${HARNESS} delegate --to codex\` does that job, as does the routing pack's MCP server.`,
  },
  {
    pattern: /--full-auto\b/,
    message: '`--full-auto` is dead: Codex rejects the flag and exits 2.',
    fix: `Drop the flag, or call \`${HARNESS} delegate --to codex\`.`,
  },
  {
    pattern: /(?:\$\{?|\$env:|%|env\.|environ\W+(?:get\W+)?)CLAUDE_TOOL_INPUT/,
    message: '`$CLAUDE_TOOL_INPUT` is dead: Claude Code sets no such variable, so this hook does nothing.',
    fix: "Read `tool_input` from the JSON on standard input, or delete the hook: the team pack runs the project's fixer.",
  },
  {
    pattern: /\b(?:gpt-5(?:\.[1-3])?-codex|gemini-(?:1\.5|2\.0)-(?:flash|pro))\b/,
    message: 'This line names a model that Codex or Gemini CLI no longer lists.',
    fix: "Leave the model to the client, or use an alias such as Gemini CLI's `pro` and `flash`.",
  },
];

/** The first use of each piece of dead wiring in each of these files. */
export function deadWiring(view: ProjectView, files: string[]): Finding[] {
  return files.flatMap((file) => {
    const text = view.read(file) ?? '';
    return DEAD_WIRING.flatMap(({ pattern, message, fix }) => {
      const offset = text.search(pattern);
      return offset < 0 ? [] : [notice(message, fix, { file, line: lineAt(text, offset) })];
    });
  });
}
