import { decodeHTMLStrict } from "entities";
import { htmlText } from "./html-text.js";
import type { RawText } from "./raw-feed.js";
import { usesMarkup } from "./title-markup.js";

const CONTROL_OR_COLOUR_CODE = /(?![\t\n])\p{Cc}(?:\[[\d;]*m)?/gu;

const LOOKS_LIKE_HTML = {
  "rss-title": usesMarkup,
  "rss-body": (body: string) => /<!--|<\/?[a-z][\w:-]*[\s/>]/i.test(body),
};

export function plainText(text: RawText): string {
  return storable(withoutMarkup(text))
    .replace(/\n\s*\n/g, "\n\n")
    .trim();
}

/** Text that every database can store: no control characters but tab and newline, and no lone surrogates. */
export function storable(text: string): string {
  return text.toWellFormed().replace(/\r\n?/g, "\n").replace(CONTROL_OR_COLOUR_CODE, "");
}

export function plainLine(text: RawText): string {
  return plainText(text).replace(/[ \t\n]+/g, " ");
}

export function isHtml({ value = "", kind }: RawText): boolean {
  return kind === "html" || (kind !== "plain" && LOOKS_LIKE_HTML[kind](value));
}

function withoutMarkup(text: RawText): string {
  const { value = "", kind } = text;
  if (isHtml(text)) return htmlText(value);
  return kind === "plain" ? value : decodeHTMLStrict(value);
}
