import type { JsonFeed } from "feedsmith";
import { plain, type RawEntry, type RawFeed } from "./raw-feed.js";

export function fromJson(feed: JsonFeed.Feed<string>): RawFeed {
  return {
    title: plain(feed.title),
    link: feed.home_page_url,
    base: undefined,
    authors: (feed.authors ?? []).map(({ name }) => plain(name)),
    entries: (feed.items ?? []).map(fromItem),
  };
}

function fromItem(item: JsonFeed.Item<string>): RawEntry {
  return {
    guid: item.id,
    link: item.url ?? item.external_url,
    otherLinks: [item.external_url, item.attachments?.[0]?.url],
    base: undefined,
    titles: [plain(item.title)],
    summaries: [plain(item.summary)],
    contents: [plain(item.content_text), { value: item.content_html, kind: "html" }],
    authors: (item.authors ?? []).map(({ name }) => plain(name)),
    dates: [item.date_published, item.date_modified],
  };
}
