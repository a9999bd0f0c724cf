/** Rails's scripts start through their `#!` line, which Windows does not read. */
const RUBY_SCRIPT = /^(?:\.\/)?bin\/(?:rails|rake|bundle|rspec|rubocop|standardrb|brakeman)$/;
const DOUBLE_QUOTED = String.raw`"(?:\\.|[^"\\])*"`;
const SINGLE_QUOTED = `(?<=^|[ =])'([^']*)'`;
const PROGRAM_PATH = String.raw`(?<=^|[&|] *)([\w.@-]+(?:/[\w.@-]+)+)(?=\s|$)`;
const NULL_DEVICE = '(?<=[<>] ?)(/dev/null)';
const PART = new RegExp([DOUBLE_QUOTED, SINGLE_QUOTED, PROGRAM_PATH, NULL_DEVICE].join('|'), 'g');

/**
 * A line written for sh, in cmd.exe's spelling. That shell knows no single quotes and no /dev/null, and takes
 * `./gradlew` for a command `.`; given `.\gradlew`, it finds gradlew.bat through PATHEXT.
 */
export function forCmd(line: string): string {
  return line.replace(PART, (part, quoted?: string, program?: string, device?: string) => {
    if (quoted !== undefined) return `"${quoted.replace(/(\\*)("|$)/g, '$1$1$2$2')}"`;
    if (program) return RUBY_SCRIPT.test(program) ? `ruby ${program}` : program.replaceAll('/', '\\');
    return device ? 'NUL' : part;
  });
}
