type Pair = [name: string, value: string];

/** `NAME=value`, `name: value` and `"name": "value"`, as in dotenv, YAML, TOML, JSON, INI and XML attributes. */
const PAIR =
  /(?<![\w.-])([\w.-]+)["']?[ \t]*(?:=>|[=:])[ \t]*(?:(?:&|!!)\w+ +(?=\S))?(?:"((?:[^"\\]|\\.){0,8192})"|'((?:[^']|''){0,8192})'|`([^`]{0,8192})`|((?![{[]\s*(?:["'{[]|\w+: |$))\S.*))/gm;
/** A name whose values follow in a list, or on the lines below as YAML allows. */
const OPENER =
  /(?<![\w.-])([\w.-]+)["']?[ \t]*[=:][ \t]*(?:\[([^[\]{}]{1,8192})\]|(?:[|>][-+]?)?((?:\n[ \t-]+(?![\w."'-]+:\s)[^\s#].*)+))/g;
/** A file such as Rails's master.key holds a bare token. */
const BARE_TOKEN = /^[ \t]*(?:- )?["']?([\w+/.-]{16,}={0,2})["']?,?[ \t]*$/gm;
const MAX_DEPTH = 2;

function assignedIn(text: string, depth: number): Pair[] {
  return [...text.matchAll(PAIR)].flatMap((match): Pair[] => {
    const [, name = '', double, single, backticked, bare = ''] = match;
    if (bare && !/[\s"'}]/.test(bare)) return [[name, bare]];
    const value = double ?? single ?? backticked ?? bare.replace(/\s#.*/, '');
    const unescaped = double?.replace(/\\(["\\/$])/g, '$1') ?? single?.replaceAll("''", "'") ?? value;
    // JSON in a variable, and a line of XML or of inline YAML, hold more pairs.
    const holdsPairs = depth < MAX_DEPTH && /["'] ?:|=["']|, *\w+: /.test(unescaped);
    const inner = holdsPairs ? assignedIn(unescaped.replace(/, *(?=\w+: )| *\}+$/g, '\n'), depth + 1) : [];
    // In inline YAML a comma or a brace ends the value.
    const forms = new Set([...value.split('\n'), unescaped, bare.replace(/(?:, *\w+: .*|\s*\}+|\s#.*)$/, '')]);
    return [...[...forms].map((form): Pair => [name, form.trim()]), ...inner];
  });
}

/** The names and values in a file's text, whatever its format. A value that can be read in two ways comes in both. */
export function pairsIn(text: string): Pair[] {
  const mayNest = /\[|\n[ \t-]/.test(text);
  const listed = [...(mayNest ? text.matchAll(OPENER) : [])].flatMap(([, name = '', list, lines = '']) =>
    (list?.split(',') ?? lines.split('\n')).map(
      (item): Pair => [name, item.trim().replace(/^(?:- +)?["']?|["'],?$/g, '')],
    ),
  );
  const unnamed = (name: string, pattern: RegExp): Pair[] =>
    [...text.matchAll(pattern)].map(([, value = '']) => [name, value]);
  return [
    ...assignedIn(text, 0),
    ...listed,
    ...(/^(?:machine|default)\s/m.test(text) ? unnamed('password', /\bpassword[ \t]+(\S+)/g) : []),
    ...unnamed('value', BARE_TOKEN),
  ];
}
