/** Joins what an author wrote, which may lack its full stop, and the sentences that are added to it. */
export function description(sentences: readonly (string | undefined)[]): string | undefined {
  const [first = "", ...rest] = sentences.filter(Boolean);
  return [rest.length === 0 || /[.!?。\s]$/.test(first) ? first : `${first}.`, ...rest].join(" ") || undefined;
}
