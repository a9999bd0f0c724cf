/** An action that the gate stands before: a merge into the default branch, a push to it, or a publish. */
export interface Landing {
  /** Completes "This ...": `pushes to main`. */
  what: string;
  cwd: string;
  /** The commit that lands. Without one it is the working tree. */
  ref?: string;
  /** Why the content that lands cannot be known beforehand, and what to do about it. */
  unknown?: string;
}

export function isDynamic(ref: string): boolean {
  return /[$`]/.test(ref);
}

export function landingOf(what: string, cwd: string, ref: string): Landing {
  if (!isDynamic(ref)) return { what, cwd, ref };
  return { what, cwd, unknown: 'A variable or a substitution hides the branch. Write its name out.' };
}
