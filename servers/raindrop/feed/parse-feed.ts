import { decodeText, encodingOf, pageEncodingOf } from "./decode-text.js";
import { entryDigest, entryIdentity } from "./entry-identity.js";
import { FeedError } from "./feed-error.js";
import { checkSize } from "./limits.js";
import { isForeignDate, parseDate } from "./parse-date.js";
import { plainLine, plainText } from "./plain-text.js";
import type { RawEntry, RawFeed, RawText } from "./raw-feed.js";
import { readDocument } from "./read-document.js";
import { resolveLink } from "./resolve-link.js";
import { safeMarkup } from "./safe-markup.js";

export { FeedError } from "./feed-error.js";
export { MAX_FEED_BYTES } from "./limits.js";

export interface EntryText {
  title: string;
  summary: string;
  content: string;
  url: string | null;
  author: string | null;
}

export interface ParsedEntry extends EntryText {
  /** 64 hex digits. Posts under one guid and link share it, and an edit of the link changes it. */
  identity: string;
  publishedAt: string | null;
  /** The content as clean HTML, if it was published as HTML. */
  markup?: string;
  /** As published, like `base`. */
  guid?: string;
  base?: string;
  /** What a store of format 1 has for this entry, if it took the feed for another encoding. */
  misread?: Version;
  /** Whether a store of format 1 has another time for it. */
  wasMisdated?: true;
}

interface Version {
  identity: string;
  digest: string;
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
  const [encoding, pageEncoding] = [encodingOf(bytes, source.charset), pageEncodingOf(bytes, source.charset)];
  const misread = encoding === pageEncoding ? [] : versionsIn(decodeText(bytes, pageEncoding), source);
  const { entries, ...feed } = readFeed(decodeText(bytes, encoding), source);
  return { ...feed, entries: withoutRepeats(entries, misread) };
}

function readFeed(text: string, source: FeedSource): ParsedFeed {
  const feed = readDocument(text);
  const address = resolveLink(source.address, null);
  const siteUrl = resolveLink(feed.link, resolveLink(feed.base, address) ?? address);
  const base = resolveLink(feed.base, address ?? siteUrl) ?? siteUrl ?? address;
  return { title: startOf(plainLine(feed.title), LINE_START), siteUrl, entries: readEntries(feed, base) };
}

function versionsIn(text: string, source: FeedSource): Version[] {
  try {
    return Array.from(readFeed(text, source).entries, (entry) => ({
      identity: entry.identity,
      digest: entryDigest(entry),
    }));
  } catch (error) {
    if (error instanceof FeedError) return [];
    throw error;
  }
}

function* withoutRepeats(entries: Iterable<ParsedEntry>, misread: Version[]): Generator<ParsedEntry> {
  const seen = new Set<string>();
  let place = 0;
  for (const entry of entries) {
    const version = entry.identity + entryDigest(entry);
    entry.misread = misread[place++];
    if (seen.has(version) || !(entry.title || entry.content || entry.url)) continue;
    seen.add(version);
    yield entry;
  }
}

function* readEntries(feed: RawFeed, base: string | null): Generator<ParsedEntry> {
  const author = byline(feed.authors);
  for (const raw of feed.entries) {
    const ownBase = resolveLink(raw.base, base) ?? base;
    // Without an `xml:base`, the links in a post were written for the post's own page.
    const page = raw.base || feed.base ? null : resolveLink(raw.link, base);
    yield readEntry(raw, { base: ownBase, textBase: page ?? ownBase }, author);
  }
}

function readEntry(
  raw: RawEntry,
  { base, textBase }: Record<"base" | "textBase", string | null>,
  feedAuthor: string | null,
): ParsedEntry {
  const summary = firstUsable(raw.summaries, plainText);
  const content = firstUsable(raw.contents, plainText);
  const bodies = content ? raw.contents : summary ? raw.summaries : [...raw.contents, ...raw.summaries];
  return {
    identity: entryIdentity(raw),
    guid: raw.guid,
    base: raw.base,
    title: startOf(firstUsable(raw.titles, plainLine), LINE_START),
    summary: startOf(summary ?? content, SUMMARY_START),
    content: content ?? summary ?? "",
    markup: firstUsable(bodies, (body) => safeMarkup(body, textBase)) ?? undefined,
    url: firstUsable([raw.link, ...raw.otherLinks], (link) => resolveLink(link, base)),
    author: byline(raw.authors) ?? feedAuthor,
    publishedAt: firstUsable(raw.dates, parseDate),
    wasMisdated: raw.dates.some(isForeignDate) || undefined,
  };
}

function byline(authors: RawText[]): string | null {
  return startOf(authors.map(plainLine).filter(Boolean).join(", "), LINE_START) || null;
}

function startOf(text: string | null, start: RegExp): string {
  return start.exec(text ?? "")?.[0] ?? "";
}

function firstUsable<Candidate>(
  candidates: Candidate[],
  read: (candidate: Candidate) => string | null | undefined,
): string | null {
  for (const candidate of candidates) {
    const value = read(candidate);
    if (value) return value;
  }
  return null;
}
