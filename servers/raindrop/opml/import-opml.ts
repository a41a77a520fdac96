import type { ExtensionContext } from "toolwright/runtime";
import { chunksOf } from "../store/chunks.js";
import { addSubscription, listSubscriptions, refile, TOO_MANY } from "../store/subscriptions.js";
import { tables } from "../store/tables.js";
import { writeStep } from "../store/write-step.js";
import type { OpmlImport } from "./read-opml.js";

const ADDED_AT_ONCE = 25;
const SUBSCRIBED = "The account is already subscribed to it.";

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
  const before = await listSubscriptions(tables(context.db), account);
  const unfiled = new Set(before.filter(({ folder }) => folder.length === 0).map(({ feedId }) => feedId));
  for (const some of chunksOf(feeds, ADDED_AT_ONCE)) {
    await writeStep(context, async (db) => {
      for (const { url, title, folder } of some) {
        const standing = await addSubscription(db, account, { address: url, name: title, folder }, context.now());
        isFull ||= standing.is === "full";
        if (standing.is === "added") added++;
        else {
          const isFiled = standing.is === "subscribed" && folder && unfiled.has(standing.feedId);
          if (isFiled) await refile(db, account, standing.feedId, { folder });
          const reason =
            standing.is === "full" ? TOO_MANY : isFiled ? `${SUBSCRIBED} It is now in its folder.` : SUBSCRIBED;
          skipped.push({ what: describeOutline({ title: title ?? "", xmlUrl: url }), reason });
        }
      }
    });
  }
  return { added, skipped, isFull };
}
