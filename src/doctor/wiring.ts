// The commands that a settings file makes a client run: hooks, MCP servers and the status line.
import { posix } from 'node:path';
import { HARNESS_DIR } from '../base/layout.ts';
import { CLIENT_IDS } from '../base/names.ts';
import { rootFinder, rootScript } from '../clients/hook-command.ts';
import { type JsonObject, valueAt } from '../formats/json-value.ts';
import type { ProjectView, Wanted } from '../plan/wanted.ts';
import { parseShell } from '../shell/parse.ts';
import { programName } from '../shell/wrappers.ts';
import { error, type Finding, notice } from './finding.ts';
import { entriesAt, itemsAt, settingsOf } from './settings-file.ts';

export interface Wire {
  role: 'hook' | 'MCP server' | 'status line';
  /** A hook's event, or a server's name. */
  name: string;
  matcher?: string;
  command: string;
  /** Without these, `command` is a line for the shell. */
  args?: string[];
}

function wire(role: Wire['role'], name: string, spec: unknown, matcher?: unknown): Wire[] {
  const given = valueAt(spec, ['command']);
  // OpenCode gives the program and its arguments as one list.
  const [command, ...rest] = [given].flat();
  if (typeof command !== 'string') return [];
  const isLine = role !== 'MCP server' && valueAt(spec, ['args']) === undefined;
  const args = isLine ? undefined : [...rest, ...itemsAt(spec, 'args')].map(String);
  return [{ role, name, command, args, matcher: typeof matcher === 'string' ? matcher : undefined }];
}

export function wiresIn(settings: JsonObject): Wire[] {
  return [
    ...entriesAt(settings, 'hooks').flatMap(([event]) =>
      itemsAt(settings, 'hooks', event).flatMap((group) =>
        itemsAt(group, 'hooks').flatMap((hook) => wire('hook', event, hook, valueAt(group, ['matcher']))),
      ),
    ),
    ...['mcpServers', 'mcp_servers', 'mcp'].flatMap((key) =>
      entriesAt(settings, key).flatMap(([name, server]) => wire('MCP server', name, server)),
    ),
    ...wire('status line', '', settings.statusLine),
  ];
}

/** The wires that an install puts in this file. */
export function wantedWires(file: Wanted): Wire[] {
  const settings: JsonObject = {};
  const objectAt = (path: string[]): JsonObject =>
    path.reduce((parent, key) => Object.assign(parent, { [key]: parent[key] ?? {} })[key] as JsonObject, settings);
  if (file.kind === 'toml') for (const { table, values } of file.tables) Object.assign(objectAt(table), values);
  if (file.kind === 'entries') {
    for (const { kind, at, value } of file.entries) {
      const placed = kind === 'item' ? [...itemsAt(settings, ...at), value] : structuredClone(value);
      objectAt(at.slice(0, -1))[at.at(-1) as string] = placed;
    }
  }
  return wiresIn(settings);
}

function lineOf({ command, args = [] }: Wire): string {
  return [command, ...args].join(' ');
}

export function labelOf({ role, name }: Wire): string {
  return name ? `${name} ${role}` : role;
}

/** The script of our runtime that a wire starts. */
export function ourScript(wire: Wire): string | undefined {
  const name = /\.agent-harness\/([\w-]+\.cjs)/.exec(lineOf(wire))?.[1];
  return name && `${HARNESS_DIR}/${name}`;
}

/** Whether the command is just as the installer writes it. A team's template may start our scripts in its own way. */
export function isOurs(wire: Wire): boolean {
  const script = ourScript(wire);
  if (!script) return false;
  const line = lineOf(wire)
    .replace(new RegExp(` (?:${CLIENT_IDS.join('|')})$`), '')
    .replace(/\}(?:\/\.\.)+\//, '}/');
  return [rootFinder(script), `node -e ${rootScript(script)}`, `node \${CLAUDE_PROJECT_DIR}/${script}`].includes(line);
}

/** The folder that a client starts in when it loads this settings file. */
export function folderOf(file: string): string {
  return posix.normalize(file.replace(/(?:^|\/)(?:\.(?:claude|codex|gemini|opencode)\/)?[^/]+$/, ''));
}

export const PROJECT_DIR = /\$\{?(?:CLAUDE|GEMINI)_PROJECT_DIR(?::-\.)?\}?|\$\(git rev-parse --show-toplevel\)/g;
const INTERPRETER = /^(?:node|bun|deno|tsx|python[\d.]*|uv|ruby|perl|php|(?:ba|z)?sh|pwsh|powershell)$/;
const SCRIPT = /\.(?:[cm]?[jt]s|py|rb|pl|php|sh|bash|ps1)$/;

/** The project's scripts that the user's own wires in `file` start, as far as their text tells. */
export function scriptsOf(view: ProjectView, file: string): { wire: Wire; script: string }[] {
  return wiresIn(settingsOf(view, file))
    .filter((wire) => !isOurs(wire))
    .flatMap((wire) => {
      const commands = wire.args
        ? [[wire.command, ...wire.args]]
        : parseShell(wire.command).map(({ words }) => words.map(({ text }) => text));
      // Such a line moves to a folder that we do not follow, or allows for the script's absence.
      if (commands.some(([program]) => ['cd', 'test', '[', '[['].includes(program ?? ''))) return [];
      return commands.flatMap(([program = '', ...args]) => {
        const typed = INTERPRETER.test(programName(program)) ? args.find((arg) => SCRIPT.test(arg)) : program;
        const path = typed?.replace(PROJECT_DIR, '.').replaceAll('\\', '/');
        if (!path || (typed === program && !path.includes('/')) || /^[/~]|[$%*:]/.test(path)) return [];
        const script = posix.join(folderOf(file), path);
        return script.startsWith('../') ? [] : [{ wire, script }];
      });
    });
}

export function missingScripts(view: ProjectView, file: string): Finding[] {
  return scriptsOf(view, file)
    .filter(({ script }) => !view.exists(script))
    .map(({ wire, script }) => {
      const report = ourScript(wire) ? error : notice;
      const message = `The ${labelOf(wire)} runs ${script}, which is missing.`;
      return report(message, 'Restore the script, or correct or delete that entry.', { file });
    });
}
