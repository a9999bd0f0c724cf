/** For a step that we can do without, such as reading a file that a sandbox may forbid. */
export function attempt<Result>(action: () => Result): Result | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
