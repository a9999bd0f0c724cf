/** One keyword in a prompt, with the words around it. */
export interface Mention {
  /** As typed. */
  word: string;
  /** Its sentence up to the keyword, without a list marker. */
  before: string;
  /** The rest of its sentence, with the closing punctuation. */
  after: string;
}

/** Keywords that are also a name or an everyday word need more to count than the coined ones. */
export function isEveryday(word: string): boolean {
  return /^(?:ralph|autopilot|ccg)$/i.test(word);
}

/** `start` asks for the mode, and `stop` asks to end it. Any other mention only talks about it. */
export type Intent = 'start' | 'stop' | undefined;
