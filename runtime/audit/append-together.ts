import { setImmediate } from "node:timers/promises";
import type { Store } from "../store/store.js";
import { appendEntries, type Entry, type Share } from "./audit-log.js";

interface Batch {
  readonly entries: Entry[];
  readonly written: Promise<void>;
}

const gathering = new WeakMap<Store, Partial<Record<Share, Batch>>>();

/** Resolves once the entry is committed. Callers that arrive in one turn of the event loop share that commit. */
export function appendTogether(store: Store, share: Exclude<Share, "writes">, entry: Entry): Promise<void> {
  const batches = gathering.get(store) ?? {};
  if (!batches[share]) {
    const entries: Entry[] = [];
    const written = setImmediate().then(() => {
      batches[share] = undefined;
      return appendEntries(store.queries, store.activity, share, entries);
    });
    batches[share] = { entries, written };
    gathering.set(store, batches);
  }
  batches[share].entries.push(entry);
  return batches[share].written;
}
