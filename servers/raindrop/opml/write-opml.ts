import { generateOpml, type Opml } from "feedsmith";
import { plainLine } from "../feed/plain-text.js";
import { plain } from "../feed/raw-feed.js";

export interface ExportedFeed {
  url: string;
  title: string;
  siteUrl?: string | null;
  folder?: readonly string[];
}

/** OPML 2.0. Addresses keep their credentials, without which another reader could not fetch them. */
export function writeOpml(title: string, feeds: readonly ExportedFeed[]): string {
  const outlines = outlinesOf(feeds, 0);
  // OPML requires at least one outline, and an empty folder subscribes to nothing.
  const body = { outlines: outlines.length > 0 ? outlines : [{ text: "Subscriptions" }] };
  return generateOpml({ head: { title: xmlLine(title) }, body });
}

/** The folders at one depth, and then the feeds beside them. */
function outlinesOf(feeds: readonly ExportedFeed[], depth: number): Opml.Outline<Date>[] {
  const within = (name: string | undefined) => feeds.filter(({ folder }) => folder?.[depth] === name);
  const names = new Set(feeds.flatMap(({ folder }) => folder?.[depth] ?? []));
  const named = (text: string) => ({ text, title: text });
  return [
    ...[...names].sort().map((name) => ({ ...named(xmlLine(name)), outlines: outlinesOf(within(name), depth + 1) })),
    ...within(undefined).map(({ title, url, siteUrl }) => ({
      type: "rss",
      ...named(xmlLine(title) || url),
      xmlUrl: url,
      htmlUrl: siteUrl ?? undefined,
    })),
  ];
}

/** XML has no way to write most control characters, nor U+FFFE and U+FFFF. */
function xmlLine(text: string): string {
  return plainLine(plain(text.replace(/[\uFFFE\uFFFF]/g, "")));
}
