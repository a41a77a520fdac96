import { fold } from "./fold.js";

/** Latin, Greek and the Russian ё. In other scripts a mark makes another letter, as it does in が and й. */
const ACCENTED = /[\u0300-\u03ff\u00c0-\u024f\u1e00-\u1fffё]+/g;
const ACCENT = /[\u0300-\u036f]/g;
/** Unicode does not take these apart, and people without the key type them so. */
const SPELLED: Readonly<Record<string, string>> = { æ: "ae", đ: "d", ð: "d", ħ: "h", ł: "l", ø: "o", œ: "oe", þ: "th" };
const SPELLED_LETTER = new RegExp(`[${Object.keys(SPELLED).join("")}]`, "g");
/** Each word is a test of each row, so what comes after this many is looked for as it stands. */
const MOST_WORDS = 16;

/** It goes letter by letter, so whatever one text holds with its accents, it also holds without them. */
export function withoutAccents(folded: string): string {
  return folded.replace(ACCENTED, (letters) =>
    letters
      .normalize("NFD")
      .replace(ACCENT, "")
      .replace(SPELLED_LETTER, (letter) => SPELLED[letter] ?? letter),
  );
}

/** The form in which text is searched, which is the same on every database. */
export const searchForm = (text: string): string => withoutAccents(fold(text));

/** What a row must hold, in any order and any of its fields, for the query to find it. Spaces and accents are no word. */
export function searchWords(query: string): string[] {
  const whole = searchForm(query).trim();
  const words = [...whole.matchAll(/\S+/g)].map((word, at) => (at < MOST_WORDS ? word[0] : whole.slice(word.index)));
  return [...new Set(words.slice(0, MOST_WORDS + 1))];
}
