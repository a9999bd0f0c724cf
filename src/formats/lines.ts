/** The line ending that most of the text uses. */
export function eolOf(text: string): string {
  return text.split('\r\n').length * 2 > text.split('\n').length + 1 ? '\r\n' : '\n';
}

export function bomOf(text: string): string {
  return text.startsWith('\uFEFF') ? '\uFEFF' : '';
}

/** Gives LF text the line endings of `model`. */
export function withEolOf(model: string, text: string): string {
  return text.replaceAll('\n', eolOf(model));
}

export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split('\n').length;
}

/** Text that cannot be edited safely. The planner adds the file's name. */
export class TextFault extends Error {
  line: number;

  constructor(line: number, message: string) {
    super(message);
    this.line = line;
  }
}

/** Where the line after line `line` starts. */
export function offsetBelow(text: string, line: number): number {
  return Math.min(text.length, text.split('\n', line).join('\n').length + 1);
}
