export const CANCEL = 'cancel';

interface Mode {
  /** Also the name of its skill. */
  name: string;
  keywords: string[];
  /** A guarantee: the agent may not stop until verify passes. A conversation has one at most. */
  loops?: boolean;
  implies?: string;
}

/** In order of priority. */
export const MODES: readonly Mode[] = [
  { name: CANCEL, keywords: ['cancelomc', 'stopomc'] },
  { name: 'ralph', keywords: ['ralph'], loops: true, implies: 'ultrawork' },
  { name: 'autopilot', keywords: ['autopilot', 'fullsend'], loops: true },
  { name: 'ultrawork', keywords: ['ultrawork', 'ulw'] },
  { name: 'ccg', keywords: ['ccg'] },
  { name: 'ralplan', keywords: ['ralplan'] },
  { name: 'team', keywords: [] },
];

export function isLoop(name: string): boolean {
  return MODES.some((mode) => mode.name === name && mode.loops);
}

/** Each lower-case keyword with the skill that it starts, the team's own included. */
export function keywordTable(own: Record<string, string[]>): Map<string, string> {
  const skills = [...MODES.map(({ name, keywords }) => [name, keywords] as const), ...Object.entries(own)];
  return new Map(
    skills.flatMap(([name, keywords]) => keywords.map((word) => [word.normalize('NFKC').toLowerCase(), name] as const)),
  );
}

/** The skills that run when these are asked for: by priority, with one guarantee at most, and the team's own last. */
export function compose(asked: string[]): string[] {
  if (asked.includes(CANCEL)) return [CANCEL];
  const guarantee = MODES.find(({ name, loops }) => loops && asked.includes(name));
  const wanted = new Set([...asked.filter((name) => !isLoop(name)), guarantee?.name, guarantee?.implies]);
  const builtIn = MODES.map(({ name }) => name).filter((name) => wanted.has(name));
  return [...new Set([...builtIn, ...asked.filter((name) => wanted.has(name))])];
}
