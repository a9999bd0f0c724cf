import { getNodeValue } from 'jsonc-parser';
import { readText } from '../base/text-file.ts';
import { parseJson } from '../formats/json-parse.ts';
import { isObject, type Json, type JsonObject, valueAt } from '../formats/json-value.ts';
import { TextFault } from '../formats/lines.ts';
import { parseToml } from '../formats/toml.ts';
import type { ProjectView } from '../plan/wanted.ts';
import { type Finding, fromRefusal } from './finding.ts';

/** Gemini CLI and OpenCode accept comments. Claude Code and Codex drop a JSON file that has one. */
const ALLOWS_COMMENTS = /\.gemini[\\/]|opencode\.jsonc?$/;

function parse(path: string, text: string | undefined): JsonObject | TextFault {
  if (!text?.trim()) return {};
  try {
    if (path.endsWith('.toml')) return parseToml(text) as JsonObject;
    return getNodeValue(parseJson(text, { comments: ALLOWS_COMMENTS.test(path) }));
  } catch (fault) {
    if (fault instanceof TextFault) return fault;
    throw fault;
  }
}

/** A JSON or TOML file of the project as its client sees it: empty where it is absent or cannot be parsed. */
export function settingsOf(view: ProjectView, path: string): JsonObject {
  const value = parse(path, view.read(path));
  return value instanceof TextFault ? {} : value;
}

/** The same for a file outside the project, which a sandbox may not let us read. */
export function userSettings(absolutePath: string): JsonObject {
  try {
    const value = parse(absolutePath, readText(absolutePath));
    return value instanceof TextFault ? {} : value;
  } catch {
    return {};
  }
}

export function syntaxFaults(view: ProjectView, file: string): Finding[] {
  const fault = parse(file, view.read(file));
  return fault instanceof TextFault ? [fromRefusal(`${file}:${fault.line}: ${fault.message}`)] : [];
}

/** The entries of the object at `path`; none where something else is there. */
export function entriesAt(value: unknown, ...path: string[]): [string, Json][] {
  const object = valueAt(value, path);
  return isObject(object) ? Object.entries(object) : [];
}

export function itemsAt(value: unknown, ...path: string[]): Json[] {
  const items = valueAt(value, path);
  return Array.isArray(items) ? items : [];
}
