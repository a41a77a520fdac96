/** The members of `these` that `those` lacks. */
export function without<T>(these: readonly T[] = [], those: readonly T[] = []): T[] {
  const known = new Set(those);
  return these.filter((member) => !known.has(member));
}
