import { createHash } from "node:crypto";
import { digestOf } from "../store/digest.js";
import type { EntryText } from "./parse-feed.js";
import type { RawEntry } from "./raw-feed.js";

/**
 * Comes before the attributes of a tag that stood in the feed's own XML. HTML takes it for a space, and XML cannot hold
 * it. They are no part of an identity, since stores of format 1 have identities without them.
 */
export const INLINE_ATTRIBUTES = "\f";
const ATTRIBUTES = new RegExp(`${INLINE_ATTRIBUTES}[^>]*`, "g");

/**
 * What an entry is published under: its guid with its link, or else its text. Both count as published, so that neither
 * moving the feed nor a change in how HTML becomes text makes old entries new.
 */
export function entryIdentity({ guid, link, base, titles, summaries, contents }: RawEntry): string {
  if (guid || link) return linkIdentity(guid, link, base);
  const texts = [...titles, ...summaries, ...contents].flatMap(({ value }) => value ?? []);
  return hash(texts.map((text) => text.replace(ATTRIBUTES, "").replace(/\s+/g, " ")));
}

export function linkIdentity(guid: string | undefined, link: string | undefined, base: string | undefined): string {
  return hash({ guid, place: link && (/^https?:/i.test(link) ? link : [base, link]) });
}

/** Of all that a publisher may edit. */
export function entryDigest({ title, summary, content, url, author }: EntryText): string {
  return digestOf(title, summary, content, url, author);
}

function hash(key: unknown): string {
  return createHash("sha256").update(JSON.stringify(key)).digest("hex");
}
