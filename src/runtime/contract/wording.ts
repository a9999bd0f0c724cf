/** The first few of what may be thousands, with a count of the rest. */
export function listed(items: readonly string[], most: number = 20): string {
  const rest = items.length - most;
  return items.slice(0, most).join(', ') + (rest > 0 ? ` and ${rest} more` : '');
}

export function shortened(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1).replace(/[\uD800-\uDBFF]$/, '')}…`;
}

/** The present time, to the second. */
export function timestamp(): string {
  return new Date().toISOString().replace(/\.\d+/, '');
}
