import { textIn } from "./operations.js";

/** A document's Markdown or HTML as one line, cut at the end of a sentence where there is one. */
export function prose(written: unknown, longest: number): string {
  const plain = (textIn(written) ?? "")
    .slice(0, 20 * longest)
    .toWellFormed()
    .replace(/!?\[([^[\]]*)\]\([^()\s]*\)/g, "$1")
    .replace(/<\/?(p|br|ul|ol|li|div|h\d|note|important)\b[^<>]*>|^\s*> ?(\[!\w+\])?/gim, " ")
    .replace(/<\/?(a|b|i|em|strong|code|span)\b[^<>]*>|\*\*/gi, "")
    .replace(/[\s\p{Cc}\p{Cf}\ufffd]+/gu, " ")
    .trim();
  const characters = [...plain];
  if (characters.length <= longest) return plain;
  const kept = characters.slice(0, longest - 1).join("");
  const end = kept.lastIndexOf(". ");
  return end > longest / 4 ? kept.slice(0, end + 1) : `${kept.trimEnd()}…`;
}

export const sentence = (text: string): string => (text === "" || /[.!?:…。]$/.test(text) ? text : `${text}.`);
