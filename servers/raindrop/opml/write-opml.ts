import { generateOpml } from "feedsmith";
import { plainLine } from "../feed/plain-text.js";
import { plain } from "../feed/raw-feed.js";

export interface ExportedFeed {
  url: string;
  title: string;
  siteUrl?: string | null;
}

/** OPML 2.0. Addresses keep their credentials, without which another reader could not fetch them. */
export function writeOpml(title: string, feeds: readonly ExportedFeed[]): string {
  const outlines = feeds.map((feed) => {
    const text = xmlLine(feed.title) || feed.url;
    return { type: "rss", text, title: text, xmlUrl: feed.url, htmlUrl: feed.siteUrl ?? undefined };
  });
  // OPML requires at least one outline, and an empty folder subscribes to nothing.
  const body = { outlines: outlines.length > 0 ? outlines : [{ text: "Subscriptions" }] };
  return generateOpml({ head: { title: xmlLine(title) }, body });
}

/** XML has no way to write most control characters, nor U+FFFE and U+FFFF. */
function xmlLine(text: string): string {
  return plainLine(plain(text.replace(/[\uFFFE\uFFFF]/g, "")));
}
