import { decodeHTMLStrict } from "entities";
import { htmlText } from "./html-text.js";
import type { RawText } from "./raw-feed.js";
import { usesMarkup } from "./title-markup.js";

const CONTROL_OR_COLOUR_CODE = /(?![\t\n])\p{Cc}(?:\[[\d;]*m)?/gu;

const LOOKS_LIKE_HTML = {
  "rss-title": usesMarkup,
  "rss-body": (body: string) => /<!--|<\/?[a-z][\w:-]*[\s/>]/i.test(body),
};

/** Text that every database can store: no control characters but tab and newline, and no lone surrogates. */
export function plainText(text: RawText): string {
  return withoutMarkup(text)
    .toWellFormed()
    .replace(/\r\n?/g, "\n")
    .replace(CONTROL_OR_COLOUR_CODE, "")
    .replace(/\n\s*\n/g, "\n\n")
    .trim();
}

export function plainLine(text: RawText): string {
  return plainText(text).replace(/[ \t\n]+/g, " ");
}

function withoutMarkup({ value = "", kind }: RawText): string {
  if (kind === "plain") return value;
  return kind === "html" || LOOKS_LIKE_HTML[kind](value) ? htmlText(value) : decodeHTMLStrict(value);
}
