import type { ExtensionContext } from "toolwright/runtime";
import { firstDue, type LeasedFeed, lease } from "../store/schedule.js";
import { tables } from "../store/tables.js";
import { writeStep } from "../store/write-step.js";
import { inLanes } from "./in-lanes.js";
import { type RefreshOptions, refreshFeed } from "./refresh-feed.js";

/** The schedule's work: fetches each feed that is due, and that no other replica has taken. */
export function refreshDue(context: ExtensionContext, options: RefreshOptions): Promise<void> {
  return inLanes(
    async () => (options.signal?.aborted ? undefined : leaseDue(context)),
    (feed) => refreshFeed(context, feed, options),
  );
}

async function leaseDue(context: ExtensionContext): Promise<LeasedFeed | undefined> {
  // Most of the time none is due, and finding that out should not take the write lock.
  if (!(await firstDue(tables(context.db), context.now()))) return undefined;
  return writeStep(context, async (db) => {
    const id = await firstDue(db, context.now());
    return id === undefined ? undefined : lease(db, id, context.now());
  });
}
