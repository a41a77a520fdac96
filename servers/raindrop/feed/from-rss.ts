import type { RdfFeed, RssFeed } from "feedsmith";
import { atomLink, atomText } from "./from-atom.js";
import { plain, type RawEntry, type RawFeed, type RawText } from "./raw-feed.js";

type Item = RssFeed.Item<string> & RdfFeed.Item<string>;

/** RSS 1.0 differs from the other versions only in its envelope, and in `rdf:about` for a guid. */
export function fromRss(feed: RssFeed.Feed<string> | RdfFeed.Feed<string>): RawFeed {
  return {
    title: title(feed.title),
    link: feed.link ?? atomLink(feed.atom?.links),
    base: feed.xml?.base,
    authors: [],
    entries: (feed.items ?? []).map(fromItem),
  };
}

function fromItem(item: Item): RawEntry {
  const guid = item.guid?.value ?? item.rdf?.about ?? item.atom?.id;
  // A guid is a permalink unless it says otherwise, but many that say nothing are only numbers.
  const isPermalink = item.guid?.isPermaLink ?? /^https?:\/\//i.test(guid ?? "");
  const names = item.dc?.creators ?? (item.authors ?? item.atom?.authors)?.map(({ name, email }) => name ?? email);
  return {
    guid,
    link: item.link ?? atomLink(item.atom?.links),
    otherLinks: [isPermalink ? guid : undefined, item.enclosures?.[0]?.url],
    base: item.xml?.base,
    titles: [item.title, item.dc?.titles?.[0], item.itunes?.title].map(title),
    summaries: [
      ...[item.description, item.dc?.descriptions?.[0], item.itunes?.summary, item.media?.description?.value].map(body),
      atomText(item.atom?.summary),
    ],
    contents: [body(item.content?.encoded), atomText(item.atom?.content)],
    authors: names?.map(title) ?? [plain(item.itunes?.author)],
    dates: [item.pubDate, item.dc?.dates?.[0], item.atom?.published, item.atom?.updated],
  };
}

function title(value: string | undefined): RawText {
  return { value, kind: "rss-title" };
}

function body(value: string | undefined): RawText {
  return { value, kind: "rss-body" };
}
