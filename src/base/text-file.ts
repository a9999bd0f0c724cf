import { readFileSync, statSync } from 'node:fs';
import { errorCode, Refusal } from './refusal.ts';

const MIB = 1024 * 1024;
export const MAX_FILE_BYTES = 64 * MIB;

/** The file's bytes, or undefined where it does not exist. Any other failure throws. */
export function readBytes(path: string, maxBytes: number = MAX_FILE_BYTES): Buffer | undefined {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) return undefined;
    if (!stats.isFile()) throw new Refusal(`${path} is not a regular file. Move it out of the way.`);
    if (stats.size > maxBytes) throw new Refusal(`${path} is larger than ${maxBytes / MIB} MiB. Shorten it.`);
    return readFileSync(path);
  } catch (error) {
    if (errorCode(error) === 'ENOENT' || errorCode(error) === 'ENOTDIR') return undefined;
    throw error;
  }
}

/** Text to interpret: no BOM, and LF line endings. Code that edits a file in place must not go through this. */
export function plainText(text: string): string {
  return text.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n');
}

/** Bytes as {@link plainText}. Windows PowerShell's `>` writes UTF-16 with a byte order mark. */
export function decodeText(bytes: Buffer): string {
  return plainText(bytes.toString(bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf16le' : 'utf8'));
}

/** A UTF-8 file as {@link plainText}, or undefined where it does not exist. */
export function readText(path: string, maxBytes?: number): string | undefined {
  const bytes = readBytes(path, maxBytes);
  return bytes && plainText(bytes.toString());
}

/** A strict JSON file's value, or undefined where the file is absent or blank. */
export function readJson(path: string, maxBytes?: number): unknown {
  const text = readText(path, maxBytes);
  if (!text?.trim()) return undefined;
  try {
    return JSON.parse(text);
  } catch (error) {
    const { message } = error as SyntaxError;
    const offset = /position (\d+)/.exec(message)?.[1];
    const line = offset ? `:${text.slice(0, Number(offset)).split('\n').length}` : '';
    throw new Refusal(`${path}${line} is not valid JSON (${message.split(/, (?:\.\.\.)?"/)[0]}). Correct it.`);
  }
}
