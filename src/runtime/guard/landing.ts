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
