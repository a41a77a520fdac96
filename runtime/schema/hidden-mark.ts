/**
 * A text that the owner hid is stored behind these two noncharacters, which Unicode sets aside for a program's own use.
 * So the choice goes wherever the value goes, no tool's schema has a place for it, and `looksLike: credential` finds it.
 */
export const HIDDEN_MARK = "\ufdd0\ufdd1";

export function isMarked(value: unknown): value is string {
  return typeof value === "string" && value.startsWith(HIDDEN_MARK);
}
