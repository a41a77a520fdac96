import type { AtomFeed } from "feedsmith";
import { plain, type RawEntry, type RawFeed, type RawText } from "./raw-feed.js";

export function fromAtom(feed: AtomFeed.Feed<string>): RawFeed {
  return {
    title: atomText(feed.title),
    link: atomLink(feed.links),
    base: feed.xml?.base,
    authors: (feed.authors ?? []).map(({ name, email }) => plain(name ?? email)),
    entries: (feed.entries ?? []).map(fromEntry),
  };
}

function fromEntry(entry: AtomFeed.Entry<string>): RawEntry {
  const media = entry.media?.description ?? entry.media?.groups?.[0]?.description;
  return {
    guid: entry.id,
    link: atomLink(entry.links),
    otherLinks: [entry.links?.find(({ rel }) => rel === "enclosure")?.href],
    base: entry.xml?.base,
    titles: [atomText(entry.title)],
    summaries: [atomText(entry.summary), atomText(media)],
    contents: [atomText(entry.content)],
    authors: (entry.authors?.map(({ name, email }) => name ?? email) ?? entry.dc?.creators ?? []).map(plain),
    dates: [entry.published, entry.updated, entry.dc?.dates?.[0]],
  };
}

/** The page for people, rather than the comments, the feed itself or a download. */
export function atomLink(links: AtomFeed.Link<string>[] = []): string | undefined {
  const alternates = links.filter(({ href, rel = "alternate" }) => href && rel.toLowerCase() === "alternate");
  return (alternates.find(({ type = "html" }) => type.includes("html")) ?? alternates[0])?.href;
}

export function atomText({ value, type = "text", xml }: Partial<AtomFeed.Text> = {}): RawText {
  if (/html|xml/i.test(type)) return { value, kind: "html", base: xml?.base };
  // Content of any other media type is Base64.
  return plain(/^(?!text\/).*\//i.test(type) ? undefined : value);
}
