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
import { checkEntryCount, MAX_ENTRIES } from "./limits.js";
import { jsonIn } from "./preamble.js";
import type { RawEntry, RawFeed } from "./raw-feed.js";
import { screenJson } from "./screen-json.js";
import { screenXml, type XmlFormat } from "./screen-xml.js";

const READERS: Record<XmlFormat, (xml: string) => RawFeed> = {
  feed: (xml) => fromAtom(parseAtomFeed(xml)),
  rss: (xml) => fromRss(parseRssFeed(xml)),
  rdf: (xml) => fromRss(parseRdfFeed(xml)),
};

export function readDocument(text: string): RawFeed {
  if (!text) throw notAFeed("it is empty");
  const json = jsonIn(text);
  const feeds = json ? readable([json], readJson) : readXml(text);
  const { done, value: first } = feeds.next();
  if (done) throw notAFeed("no title or entries could be read from it");
  return { ...first, entries: entriesOf(first, feeds) };
}

function readJson(text: string): RawFeed {
  // One entry over the limit is enough to refuse the feed.
  const feed = parseJsonFeed(screenJson(text), { maxItems: MAX_ENTRIES + 1 });
  checkEntryCount(feed.items?.length ?? 0);
  return fromJson(feed);
}

function readXml(text: string): Generator<RawFeed, void> {
  const { format, parts } = screenXml(text);
  return readable(parts, READERS[format]);
}

function* readable(parts: Iterable<string>, read: (part: string) => RawFeed): Generator<RawFeed, void> {
  for (const part of parts) {
    try {
      yield read(part);
    } catch (error) {
      if (!(error instanceof DetectError || error instanceof ParseError || error instanceof MalformedError))
        throw error;
    }
  }
}

function* entriesOf(first: RawFeed, rest: Iterable<RawFeed>): Generator<RawEntry> {
  yield* first.entries;
  for (const feed of rest) yield* feed.entries;
}
