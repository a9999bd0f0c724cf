import { secretMatcher } from '../../base/secret-files.ts';
import { plainText, readBytes } from '../../base/text-file.ts';
import { type Project, secretFilesOf } from '../project.ts';
import { attempt } from './attempt.ts';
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
  const known: Credentials = new Map();
  for (const file of findSecretFiles(project)) {
    const bytes = attempt(() => readBytes(file, MAX_SECRET_FILE_BYTES));
    // Windows PowerShell's `>` writes UTF-16.
    if (bytes) credentialsIn(plainText(bytes.toString(bytes[0] === 0xff ? 'utf16le' : 'utf8')), known);
  }
  return (text) => {
    const credentials = text.includes('diff --git ') ? withHistory(project, text, new Map(known)) : known;
    const present: Credentials = new Map();
    for (const [value, name] of credentials) {
      for (const form of formsOf(value)) if (text.includes(form)) present.set(form, name);
    }
    if (present.size === 0) return text;
    const longestFirst = [...present.keys()].sort((a, b) => b.length - a.length);
    const pattern = new RegExp(longestFirst.map((form) => form.replace(/[^\w]/g, '\\$&')).join('|'), 'g');
    return text.replace(pattern, (form) => `${MASK_START}${present.get(form)}]`);
  };
}

/** A patch may show values that a secret file no longer has. */
function withHistory(project: Project, patch: string, found: Credentials): Credentials {
  const isSecret = secretMatcher(secretFilesOf(project));
  for (const section of patch.split(/^diff --git /m)) {
    if (!isSecret(/^.* "?\w\/(.*?)"?$/m.exec(section)?.[1] ?? '')) continue;
    const hunks = section.slice(section.indexOf('\n@@') + 1).split(/^(?=[^-+ @\\])/m)[0] as string;
    credentialsIn(hunks.replace(/^(?:@@.*?@@|.)/gm, ''), found);
  }
  return found;
}

/** A value as programs print it: plain, in JSON, in a URL, and at each of the three offsets within Base64. */
function formsOf(value: string): string[] {
  const bytes = Buffer.from(value);
  const inBase64 = [0, 1, 2].map((skip) => bytes.toString('base64', skip, bytes.length - ((bytes.length - skip) % 3)));
  const inUrl = attempt(() => encodeURIComponent(value)) ?? value;
  return [value, JSON.stringify(value).slice(1, -1), inUrl, ...inBase64.filter((form) => form.length >= 12)];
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
