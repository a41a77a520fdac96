import { createHash } from "node:crypto";
import type { RawEntry } from "./raw-feed.js";

/**
 * The link always counts along with the guid. If it counted only once a guid was shared, an entry would change
 * identity, and lose its marks, when a later refresh brought the second one. Links and text count as published, so that
 * neither moving the feed nor a change in how HTML becomes text makes old entries new.
 */
export function entryIdentity({ guid, link, base, titles, summaries, contents }: RawEntry): string {
  const place = link && (/^https?:/i.test(link) ? link : [base, link]);
  const texts = () => [...titles, ...summaries, ...contents].flatMap(({ value }) => value?.replace(/\s+/g, " ") ?? []);
  const key = guid || link ? { guid, place } : texts();
  return createHash("sha256").update(JSON.stringify(key)).digest("hex");
}
