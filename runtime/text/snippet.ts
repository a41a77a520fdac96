import { fold } from "./fold.js";

const LENGTH = 80;

/** About 80 characters around the first place where one of `texts` holds `query`. */
export function snippet(texts: readonly string[], query: string): string {
  const needle = fold(query);
  for (const text of texts) {
    const found = fold(text).indexOf(needle);
    if (found >= 0) return around(text, unfoldedIndex(text, found), Math.min(query.length, LENGTH));
  }
  return "";
}

/** Folding changes the length of some characters, so the match is found again by the length of a folded prefix. */
function unfoldedIndex(text: string, foldedIndex: number): number {
  if (fold(text.slice(0, foldedIndex)).length === foldedIndex) return foldedIndex;
  let [low, high] = [0, text.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (fold(text.slice(0, middle)).length < foldedIndex) low = middle + 1;
    else high = middle;
  }
  return low;
}

function around(text: string, index: number, matchLength: number): string {
  const start = Math.max(0, Math.min(index - ((LENGTH - matchLength) >> 1), text.length - LENGTH));
  const end = start + LENGTH;
  const whole = text.slice(start, end).replace(/^[\udc00-\udfff]|[\ud800-\udbff]$/g, "");
  return `${start > 0 ? "…" : ""}${whole}${end < text.length ? "…" : ""}`;
}
