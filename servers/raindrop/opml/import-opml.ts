import type { ExtensionContext } from "toolwright/runtime";
import { addSubscription, TOO_MANY } from "../store/subscriptions.js";
import { writeStep } from "../store/write-step.js";
import type { OpmlImport } from "./read-opml.js";

const ADDED_AT_ONCE = 25;

export interface ImportReport {
  readonly added: number;
  readonly skipped: OpmlImport["skipped"];
  /** Whether some were skipped for want of room. */
  readonly isFull: boolean;
}

/** Subscribes without fetching, which leaves the new feeds due. Throws a `FeedError` if the file is refused whole. */
export async function importOpml(context: ExtensionContext, account: string, bytes: Buffer): Promise<ImportReport> {
  // The libraries behind this take a server more time and memory to load than all the rest of the extension.
  const { describeOutline, readOpml } = await import("./read-opml.js");
  const { feeds, skipped } = readOpml(bytes);
  let added = 0;
  let isFull = false;
  for (let from = 0; from < feeds.length; from += ADDED_AT_ONCE) {
    await writeStep(context, async (db) => {
      for (const { url, title } of feeds.slice(from, from + ADDED_AT_ONCE)) {
        const { is } = await addSubscription(db, account, { address: url, name: title }, context.now());
        isFull ||= is === "full";
        if (is === "added") added++;
        else {
          const reason = is === "full" ? TOO_MANY : "The account is already subscribed to it.";
          skipped.push({ what: describeOutline({ title: title ?? "", xmlUrl: url }), reason });
        }
      }
    });
  }
  return { added, skipped, isFull };
}
