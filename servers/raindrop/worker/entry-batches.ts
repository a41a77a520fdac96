import { appendFileSync, createReadStream } from "node:fs";
import { buffer } from "node:stream/consumers";
import { deserialize, serialize } from "node:v8";
import type { ParsedEntry } from "../feed/parse-feed.js";
import { asListed, type Listed, type Listing } from "../store/listed-entry.js";

// Entries go from the worker to the store through a file, so that neither process ever holds all of a feed's.

/** What one transaction takes. Every other write waits for it, and indexing text is slow. */
const BATCH = { entries: 100, characters: 100_000 };

/** Where a batch lies in the file, with both ends included. */
interface Extent {
  readonly start: number;
  readonly end: number;
}

export interface Written {
  readonly listed: Listed[];
  readonly extents: Extent[];
}

export function writeBatches(file: string, entries: Iterable<ParsedEntry>): Written {
  const written: Written = { listed: [], extents: [] };
  let start = 0;
  for (const batch of batchesOf(entries)) {
    const bytes = serialize(batch);
    appendFileSync(file, bytes);
    written.listed.push(...batch.map(asListed));
    written.extents.push({ start, end: start + bytes.length - 1 });
    start += bytes.length;
  }
  return written;
}

/** From the feed's last entry to its first, which is the order in which they were published. */
export function readListing(file: string, { listed, extents }: Written): Listing {
  return { listed: listed.toReversed(), batches: readBatches(file, extents.toReversed()) };
}

async function* readBatches(file: string, extents: readonly Extent[]): AsyncGenerator<ParsedEntry[]> {
  for (const extent of extents) yield deserialize(await buffer(createReadStream(file, extent))).reverse();
}

function* batchesOf(entries: Iterable<ParsedEntry>): Generator<ParsedEntry[]> {
  let batch: ParsedEntry[] = [];
  let characters = 0;
  for (const entry of entries) {
    characters += entry.title.length + entry.summary.length + entry.content.length + (entry.markup?.length ?? 0);
    if (batch.push(entry) < BATCH.entries && characters < BATCH.characters) continue;
    yield batch;
    [batch, characters] = [[], 0];
  }
  if (batch.length > 0) yield batch;
}
