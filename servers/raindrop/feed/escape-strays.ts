import { FeedError } from "./feed-error.js";

const VERBATIM = /<!\[CDATA\[[\s\S]*?(?:\]\]>|$)|<!--[\s\S]*?(?:-->|$)/;
// `\p{L}` would need the `u` flag, under which a section of several megabytes overflows the stack.
const LETTER = "A-Za-z_\\u00C0-\\u1FFF\\u3040-\\uD7FF";
const STRAY_BRACKET = new RegExp(`<(?![!?][^<>]*>|/?[${LETTER}][${LETTER}\\d:.-]*(?:[\\s/][^<>]*)?>)`);
const STRAY_AMPERSAND = /&(?!#?\w+;)/;
const TOKENS = new RegExp(`${VERBATIM.source}|<!ENTITY|${STRAY_BRACKET.source}|${STRAY_AMPERSAND.source}`, "g");

const PIECE_LENGTH = 65_536;

/**
 * Escapes each `<` and `&` that a publisher meant as text, and refuses entity definitions. Left alone, `1 < 2` would
 * swallow the tag after it, and `?a=1&copy=2` would gain a copyright sign. The result comes in pieces, so that a
 * large document is not in memory twice.
 */
export function* escapeStrays(xml: string): Generator<string> {
  let piece = "";
  let copied = 0;
  for (const { 0: token, index } of xml.matchAll(TOKENS)) {
    if (token === "<!ENTITY") {
      throw new FeedError("The feed has entity definitions, which are never expanded. Ask its publisher to drop them.");
    }
    if (token.length > 1) continue;
    piece += xml.slice(copied, index) + (token === "<" ? "&lt;" : "&amp;");
    copied = index + 1;
    if (piece.length < PIECE_LENGTH) continue;
    yield piece;
    piece = "";
  }
  yield piece;
  yield xml.slice(copied);
}
