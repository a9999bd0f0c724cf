import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { attempt } from '../../base/attempt.ts';
import { secretMatcher } from '../../base/secret-files.ts';
import { decodeText, readBytes, readText } from '../../base/text-file.ts';
import { type Project, secretFilesOf } from '../project.ts';
import { type Credentials, credentialsIn } from './credentials.ts';
import { findSecretFiles } from './secret-index.ts';

/** One way of writing a credential, and the credential's name. */
type Form = [text: string, name: string];

const MAX_SECRET_FILE_BYTES = 1024 * 1024;
const MASK_START = '[agent-harness:masked ';
/** An assigned value, a match in a dotenv file, a private key, a password in a URL or a well-known kind of token. */
const LOOKS_SECRET =
  /(?:[Kk]ey|KEY|ecret|ECRET|oken|OKEN|assword|PASS(?:WORD)?)(?:=|"?: )["']?[\w+/!-]{3,40}\d[\w+/!-]{3}|\/\.env[\w.]*:|PRIVATE KEY-|:\/\/\w*:[^\s@/[$]{9,99}@|\b(?:[sr]k[-_]|gh[ops]_|xox.-|AKIA|AIza)[\w-]{16}/;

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
  const formsIn = (files: string[]): Form[] => files.flatMap((file) => withForms(credentialsOf(file)));
  let known = formsIn(findSecretFiles(project));
  let hasWalked = false;
  return (text) => {
    const patched = text.includes('diff --git ') ? inPatch(project, text).flatMap(withForms) : [];
    const masked = replaceForms(text, [...known, ...patched]);
    if (hasWalked || !LOOKS_SECRET.test(masked)) return masked;
    // It may come from a file that is too new and too deep for the index to know.
    hasWalked = true;
    known = formsIn(findSecretFiles(project, true));
    return replaceForms(text, [...known, ...patched]);
  };
}

function replaceForms(text: string, forms: Form[]): string {
  const present = new Map(forms.filter(([form]) => text.includes(form)));
  if (present.size === 0) return text;
  const longestFirst = [...present.keys()].sort((a, b) => b.length - a.length);
  const pattern = new RegExp(longestFirst.map((form) => form.replace(/[^\w]/g, '\\$&')).join('|'), 'g');
  return text.replace(pattern, (form) => `${MASK_START}${present.get(form)}]`);
}

function credentialsOf(file: string): Credentials {
  const bytes = attempt(() => readBytes(file, MAX_SECRET_FILE_BYTES));
  const text = bytes ? decodeText(bytes) : '';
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
function withForms(credentials: Credentials): Form[] {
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
    return [...forms].map((form): Form => [form, name]);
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
