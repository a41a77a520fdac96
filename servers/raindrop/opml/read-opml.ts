import { decodeText } from "../feed/decode-text.js";
import { FeedError } from "../feed/feed-error.js";
import { normalizeFeedUrl } from "../feed/feed-url.js";
import { MAX_OPML_BYTES } from "../feed/limits.js";
import { plainLine } from "../feed/plain-text.js";
import { plain } from "../feed/raw-feed.js";
import { type Outline, readOutlines } from "./read-outlines.js";

export interface OpmlImport {
  /** In the file's order, each address normalized and given once. */
  feeds: { url: string; title?: string; folder?: string[] }[];
  skipped: { what: string; reason: string }[];
}

const FEED_TYPE = /^(rss|atom)$/i;
const TEXT_START = /^.{0,512}/su;

/** The subscriptions in every folder of an OPML file, or a `FeedError`. */
export function readOpml(bytes: Buffer): OpmlImport {
  if (bytes.length > MAX_OPML_BYTES) {
    throw new FeedError("The OPML file is larger than 10 MiB. Split it into smaller files.");
  }
  const { outlines, isCutShort } = readOutlines(decodeText(bytes));
  const feeds = new Map<string, OpmlImport["feeds"][number]>();
  const skipped: OpmlImport["skipped"] = [];

  for (const outline of outlines) {
    const skip = (reason: string) => skipped.push({ what: describeOutline(outline), reason });
    if (!outline.xmlUrl) {
      if (FEED_TYPE.test(outline.type)) skip("It has no address. Give it an xmlUrl attribute.");
      continue;
    }
    try {
      const url = normalizeFeedUrl(outline.xmlUrl);
      // Some readers name a feed by its address until they have fetched it, and the address may hold a password.
      const title = outline.title === outline.xmlUrl ? "" : shortLine(outline.title);
      const folder = outline.folder.map(shortLine).filter(Boolean);
      if (feeds.has(url)) skip("It is a duplicate of an earlier address in the file.");
      else feeds.set(url, { url, ...(title && { title }), ...(folder.length > 0 && { folder }) });
    } catch (error) {
      if (!(error instanceof FeedError)) throw error;
      skip(error.message);
    }
  }
  if (isCutShort) {
    const reason = "It is cut short, or a quote or comment is never closed. Export it again if feeds are missing.";
    skipped.push({ what: "The end of the file", reason });
  }
  return { feeds: [...feeds.values()], skipped };
}

/** Reports get pasted and logged, so the address goes without its credentials and query. */
export function describeOutline({ title, xmlUrl }: Pick<Outline, "title" | "xmlUrl">): string {
  const address = shortLine(xmlUrl.replace(/^([a-z:]+\/\/)?.*@/is, "$1").replace(/\?.*/s, ""));
  const name = title === xmlUrl ? "" : shortLine(title);
  return name && address ? `${name} (${address})` : name || address || "An outline with no name";
}

function shortLine(text: string): string {
  return plainLine(plain(TEXT_START.exec(text.trim())?.[0]));
}
