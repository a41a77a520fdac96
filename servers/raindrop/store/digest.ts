import { createHash } from "node:crypto";

/** No stored text has a control character, so NUL keeps them apart. */
export function digestOf(...texts: readonly (string | null)[]): string {
  return texts.reduce((hash, text) => hash.update(text ?? "").update("\0"), createHash("sha256")).digest("hex");
}
