import {
  DetectError,
  MalformedError,
  ParseError,
  parseAtomFeed,
  parseJsonFeed,
  parseRdfFeed,
  parseRssFeed,
} from "feedsmith";
import { notAFeed } from "./feed-error.js";
import { fromAtom } from "./from-atom.js";
import { fromJson } from "./from-json.js";
import { fromRss } from "./from-rss.js";
import { MAX_ENTRIES } from "./limits.js";
import type { RawFeed } from "./raw-feed.js";
import { screenJson } from "./screen-json.js";
import { screenXml } from "./screen-xml.js";

export function readDocument(text: string): RawFeed {
  if (!text) throw notAFeed("it is empty");
  try {
    // One entry over the limit is enough to refuse the feed.
    if (text.startsWith("{")) return fromJson(parseJsonFeed(screenJson(text), { maxItems: MAX_ENTRIES + 1 }));
    const { format, xml } = screenXml(text);
    if (format === "feed") return fromAtom(parseAtomFeed(xml));
    return fromRss(format === "rss" ? parseRssFeed(xml) : parseRdfFeed(xml));
  } catch (error) {
    if (error instanceof DetectError || error instanceof ParseError || error instanceof MalformedError) {
      throw notAFeed("no title or entries could be read from it", error);
    }
    throw error;
  }
}
