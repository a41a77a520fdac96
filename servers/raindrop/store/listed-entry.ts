import { entryDigest } from "../feed/entry-identity.js";
import type { ParsedEntry } from "../feed/parse-feed.js";
import { digestOf } from "./digest.js";
import { type Traits, traitsOf } from "./likeness.js";

/** An entry that the feed lists now, without its text. */
export interface Listed extends Pick<ParsedEntry, "identity" | "guid" | "base" | "misread" | "wasMisdated"> {
  readonly family: string;
  readonly digest: string;
  readonly markupDigest: string | null;
  readonly traits: Traits;
}

/** A feed's entries in one order twice: all at once to be matched, and a batch at a time with their text. */
export interface Listing {
  readonly listed: readonly Listed[];
  readonly batches: AsyncIterable<ParsedEntry[]> | Iterable<ParsedEntry[]>;
}

export function asListed(entry: ParsedEntry): Listed {
  const { identity, guid, base, misread, wasMisdated } = entry;
  const family = guid ? digestOf("guid", guid) : identity;
  const traits = traitsOf(entry.title, entry.content, entry.publishedAt);
  const markupDigest = entry.markup ? digestOf(entry.markup) : null;
  return { identity, guid, base, misread, wasMisdated, family, digest: entryDigest(entry), markupDigest, traits };
}
