import { distance } from "fastest-levenshtein";

const LONGEST_QUOTE = 80;
const LONGEST_LIST = 12;

export function quote(value: unknown): string {
  const text = typeof value === "number" ? String(value) : JSON.stringify(value);
  return text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE).toWellFormed()}…` : text;
}

export function quoted(values: readonly unknown[]): string {
  return values.map((value) => JSON.stringify(value)).join(", ");
}

export function listOf(names: readonly string[]): string {
  const shown = names.slice(0, LONGEST_LIST).join(", ");
  return names.length > LONGEST_LIST ? `${shown} and ${names.length - LONGEST_LIST} more` : shown;
}

/** Every name, as a sentence lists them. */
export function allOf(names: readonly string[]): string {
  return new Intl.ListFormat("en-GB").format(names);
}

/** The known name that `name` is most likely a slip for, if any is close enough to be worth saying. */
export function nearest(name: string, known: readonly string[]): string | undefined {
  const typed = name.toLowerCase();
  let best: string | undefined;
  let least = typed.length < 4 ? 2 : Math.max(3, Math.floor(typed.length / 4) + 1);
  for (const candidate of known) {
    if (Math.abs(candidate.length - typed.length) >= least) continue;
    const apart = distance(typed, candidate.toLowerCase());
    if (apart < least) [best, least] = [candidate, apart];
  }
  return best ?? (typed.length < 3 ? undefined : known.find((candidate) => candidate.toLowerCase().startsWith(typed)));
}

/** A sentence to append to a message, or nothing. */
export function didYouMean(name: string, known: readonly string[]): string {
  const guess = nearest(name, known);
  return guess === undefined ? "" : ` Did you mean ${quote(guess)}?`;
}
