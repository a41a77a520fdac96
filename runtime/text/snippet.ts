import { searchForm, searchWords } from "./search-form.js";

const LENGTH = 80;
const STRETCH = 2 ** 14;
/** The most UTF-16 units that fold into one, as a letter and its accents do. */
const MOST_JOINED = 4;

/** About 80 characters around the first place where one of `texts` holds the whole query, or else its first word. */
export function snippet(texts: readonly string[], query: string): string {
  for (const needle of new Set([searchForm(query).trim(), ...searchWords(query).slice(0, 1)])) {
    for (const text of texts) {
      const index = indexIn(text, needle);
      if (index >= 0) return around(text, index, Math.min(needle.length, LENGTH));
    }
  }
  return "";
}

/** A long text is folded a stretch at a time, each with room for a match that begins in it to end. */
function indexIn(text: string, needle: string): number {
  const room = (needle.length + 1) * MOST_JOINED;
  const step = Math.max(STRETCH, room);
  for (let start = 0; start < text.length; start += step) {
    const stretch = text.slice(start, start + step + room);
    const found = searchForm(stretch).indexOf(needle);
    const index = found < 0 ? step : unfoldedIndex(stretch, found);
    if (index < step) return start + index;
  }
  return -1;
}

/** Folding changes the length of some characters, so the match is found again by the length of a folded prefix. */
function unfoldedIndex(text: string, foldedIndex: number): number {
  if (searchForm(text.slice(0, foldedIndex)).length === foldedIndex) return foldedIndex;
  let [low, high] = [0, text.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (searchForm(text.slice(0, middle)).length < foldedIndex) low = middle + 1;
    else high = middle;
  }
  return low;
}

function around(text: string, index: number, matchLength: number): string {
  const start = Math.max(0, Math.min(index - ((LENGTH - matchLength) >> 1), text.length - LENGTH));
  const end = start + LENGTH;
  const whole = text.slice(start, end).replace(/^[\udc00-\udfff]|[\ud800-\udbff]$/g, "");
  // V8 keeps a whole text in memory for as long as a slice of it lives, so this is a copy.
  return [start > 0 ? "…" : "", ...whole, end < text.length ? "…" : ""].join("");
}
