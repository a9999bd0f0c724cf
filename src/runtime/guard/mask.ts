import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { attempt } from '../../base/attempt.ts';
import { secretMatcher } from '../../base/secret-files.ts';
import { plainText, readBytes, readText } from '../../base/text-file.ts';
import { type Project, secretFilesOf } from '../project.ts';
import { type Credentials, credentialsIn } from './credentials.ts';
import { findSecretFiles } from './secret-index.ts';

const MAX_SECRET_FILE_BYTES = 1024 * 1024;
const MASK_START = '[agent-harness:masked ';

/** The masks that a text holds. */
export function masksIn(text: string): string[] {
  return text.includes(MASK_START) ? (text.match(/\[agent-harness:masked [\w.-]+\]/g) ?? []) : [];
}

/** Replaces each value from the project's secret files that looks like a credential. */
export function maskSecrets(project: Project, text: string): string {
  return masker(project)(text);
}

/** Reads the secret files once, for several texts. The values stay in memory only. */
export function masker(project: Project): (text: string) => string {
  const known = findSecretFiles(project).flatMap((file) => withForms(credentialsOf(file)));
  return (text) => {
    const candidates = text.includes('diff --git ') ? [...known, ...inPatch(project, text).flatMap(withForms)] : known;
    const present = new Map(candidates.filter(([form]) => text.includes(form)));
    if (present.size === 0) return text;
    const longestFirst = [...present.keys()].sort((a, b) => b.length - a.length);
    const pattern = new RegExp(longestFirst.map((form) => form.replace(/[^\w]/g, '\\$&')).join('|'), 'g');
    return text.replace(pattern, (form) => `${MASK_START}${present.get(form)}]`);
  };
}

function credentialsOf(file: string): Credentials {
  const bytes = attempt(() => readBytes(file, MAX_SECRET_FILE_BYTES));
  // Windows PowerShell's `>` writes UTF-16.
  const text = plainText(bytes?.toString(bytes[0] === 0xff ? 'utf16le' : 'utf8') ?? '');
  const example = join(dirname(file), '.env.example');
  const isDotenv = basename(file).startsWith('.env') && existsSync(example);
  return credentialsIn(text.includes('\0') ? '' : text, isDotenv ? attempt(() => readText(example)) : '');
}

/** A patch may show values that a secret file no longer has. */
function inPatch(project: Project, patch: string): Credentials[] {
  const isSecret = secretMatcher(secretFilesOf(project));
  return patch.split(/^diff --git /m).flatMap((section) => {
    if (!isSecret(/^.* "?\w\/(.*?)"?(?:\n|$)/.exec(section)?.[1] ?? '')) return [];
    const hunks = section.slice(section.indexOf('\n@@') + 1).split(/^(?=[^-+ @\\])/m)[0] as string;
    return credentialsIn(hunks.replace(/^(?:@@.*?@@|.)/gm, ''));
  });
}

/** Each value as programs print it: plain, in JSON, in a URL, and at each of the three offsets within Base64. */
function withForms(credentials: Credentials): [form: string, name: string][] {
  return [...credentials].flatMap(([value, name]) => {
    const bytes = Buffer.from(value);
    const inBase64 = [0, 1, 2].map((skip) =>
      bytes.toString('base64', skip, bytes.length - ((bytes.length - skip) % 3)),
    );
    const inUrl = attempt(() => encodeURIComponent(value)) ?? value;
    const forms = new Set([
      value,
      JSON.stringify(value).slice(1, -1),
      inUrl,
      ...inBase64.filter(({ length }) => length >= 12),
    ]);
    return [...forms].map((form): [string, string] => [form, name]);
  });
}

/** A tool's output with each string in it masked, or undefined where it holds no secret. */
export function maskOutput(project: Project, output: unknown): unknown {
  if (!output) return undefined;
  const mask = masker(project);
  let isChanged = false;
  const json = JSON.stringify(output, (_key, value: unknown) => {
    const masked = typeof value === 'string' ? mask(value) : value;
    isChanged ||= masked !== value;
    return masked;
  });
  return isChanged ? JSON.parse(json) : undefined;
}
