import { Parser } from "htmlparser2";
import { decodeText, pageEncodingOf } from "./decode-text.js";
import type { OfferedFeed } from "./feed-error.js";
import type { FeedSource } from "./parse-feed.js";
import { plainLine } from "./plain-text.js";
import { plain } from "./raw-feed.js";
import { resolveLink } from "./resolve-link.js";

const MAX_OFFERED = 20;
const MAX_TITLE_LENGTH = 200;
/** The parser slows with each tag that stays open. */
const MAX_OPEN_TAGS = 1000;

const FEED_TYPE = /^\s*application\/((rss|atom|rdf)\+xml|feed\+json)\s*(;|$)/i;
/** Sites also give these types to what is no feed, such as their API. */
const GENERAL_TYPE = /^\s*(application\/json|(application|text)\/xml)\s*(;|$)/i;

/** The feeds that a web page names with `<link rel="alternate">`, in its order. */
export function offeredFeeds(bytes: Buffer, source: FeedSource): OfferedFeed[] {
  const links: { href: string; title: string }[] = [];
  let baseHref: string | undefined;
  let depth = 0;
  const parser = new Parser({
    onopentag(name, { rel = "", type = "", href = "", title = "" }) {
      if (name === "base" && href) baseHref ??= href;
      const isFeed = FEED_TYPE.test(type) || (GENERAL_TYPE.test(type) && /\b(feed|rss|atom)\b/i.test(title));
      if (name === "link" && isFeed && /(^|\s)alternate(\s|$)/i.test(rel)) links.push({ href, title });
      if (++depth > MAX_OPEN_TAGS || links.length === MAX_OFFERED) parser.pause();
    },
    onclosetag: () => void depth--,
  });
  parser.write(decodeText(bytes, pageEncodingOf(bytes, source.charset)));

  const base = resolveLink(baseHref, source.address) ?? source.address;
  const offered = new Map<string, OfferedFeed>();
  for (const { href, title } of links) {
    const address = resolveLink(href.split("#", 1)[0]?.trim(), base);
    if (address && !offered.has(address))
      offered.set(address, { address, title: plainLine(plain(title.slice(0, MAX_TITLE_LENGTH))) });
  }
  return [...offered.values()];
}
