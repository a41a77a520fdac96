import { decodeText } from "./decode-text.js";
import { entryIdentity } from "./entry-identity.js";
import { checkSize } from "./limits.js";
import { parseDate } from "./parse-date.js";
import { plainLine, plainText } from "./plain-text.js";
import type { RawEntry, RawFeed, RawText } from "./raw-feed.js";
import { readDocument } from "./read-document.js";
import { resolveLink } from "./resolve-link.js";

export { FeedError } from "./feed-error.js";
export { MAX_FEED_BYTES } from "./limits.js";

export interface ParsedEntry {
  /** 64 hex digits, unique within the feed and the same on every refresh. */
  identity: string;
  title: string;
  summary: string;
  content: string;
  url: string | null;
  author: string | null;
  publishedAt: string | null;
}

export interface ParsedFeed {
  /** Empty when the feed has none. */
  title: string;
  siteUrl: string | null;
  /** Each is read when it is asked for, and only once. */
  entries: Iterable<ParsedEntry>;
}

export interface FeedSource {
  address: string;
  /** The one in the `Content-Type` header. */
  charset?: string;
}

/** As in the spec. What no tool would give is not kept, so `truncated` on an entry always means its content. */
const LINE_START = /^.{0,512}/su;
const SUMMARY_START = /^.{0,2048}/su;

/** Reads RSS, Atom or JSON Feed, or throws a `FeedError`. */
export function parseFeed(bytes: Buffer, source: FeedSource): ParsedFeed {
  checkSize(bytes.length);
  const feed = readDocument(decodeText(bytes, source.charset));

  const address = resolveLink(source.address, null);
  const siteUrl = resolveLink(feed.link, resolveLink(feed.base, address) ?? address);
  const base = resolveLink(feed.base, address ?? siteUrl) ?? siteUrl ?? address;
  return { title: startOf(plainLine(feed.title), LINE_START), siteUrl, entries: readEntries(feed, base) };
}

function* readEntries(feed: RawFeed, base: string | null): Generator<ParsedEntry> {
  const author = byline(feed.authors);
  const seen = new Set<string>();
  for (const raw of feed.entries) {
    const identity = entryIdentity(raw);
    if (seen.has(identity)) continue;
    const entry = readEntry(raw, resolveLink(raw.base, base) ?? base);
    if (!(entry.title || entry.content || entry.url)) continue;
    seen.add(identity);
    yield { identity, ...entry, author: entry.author ?? author };
  }
}

function readEntry(raw: RawEntry, base: string | null): Omit<ParsedEntry, "identity"> {
  const summary = firstUsable(raw.summaries, plainText);
  const content = firstUsable(raw.contents, plainText);
  return {
    title: startOf(firstUsable(raw.titles, plainLine), LINE_START),
    summary: startOf(summary ?? content, SUMMARY_START),
    content: content ?? summary ?? "",
    url: firstUsable([raw.link, ...raw.otherLinks], (link) => resolveLink(link, base)),
    author: byline(raw.authors),
    publishedAt: firstUsable(raw.dates, parseDate),
  };
}

function byline(authors: RawText[]): string | null {
  return startOf(authors.map(plainLine).filter(Boolean).join(", "), LINE_START) || null;
}

function startOf(text: string | null, start: RegExp): string {
  return start.exec(text ?? "")?.[0] ?? "";
}

function firstUsable<Candidate>(candidates: Candidate[], read: (candidate: Candidate) => string | null): string | null {
  for (const candidate of candidates) {
    const value = read(candidate);
    if (value) return value;
  }
  return null;
}
