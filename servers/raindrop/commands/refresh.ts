import type { Command } from "toolwright/runtime";
import { inLanes } from "../refresh/in-lanes.js";
import { refreshFeed } from "../refresh/refresh-feed.js";
import { lease } from "../store/schedule.js";
import { tables } from "../store/tables.js";
import { writeStep } from "../store/write-step.js";
import { showProgress } from "./progress.js";

export const REFRESH: Command = {
  usage: "refresh",
  description: "Fetch every feed now, and go on past one that fails.",
  // It gives back its leases and deletes its downloads.
  finishesItself: true,
  async run({ signal }, context) {
    const waiting = await tables(context.db)
      .selectFrom("feeds")
      .select(["id", "title"])
      .orderBy("id", "desc")
      .execute();
    const total = waiting.length;
    const advance = showProgress(total);
    const problems: string[] = [];
    let added = 0;
    await inLanes(
      async () => waiting.pop(),
      async ({ id, title }) => {
        // A feed that a server is fetching is fetched here too, so that all are stored when this command ends.
        const feed = await writeStep(context, (db) => lease(db, id, context.now()));
        const refreshed = feed && (await refreshFeed(context, feed, { allowFiles: true, signal }));
        if (refreshed?.error) problems.push(`${title} (${id}): ${refreshed.error}`);
        added += refreshed?.added ?? 0;
        advance();
      },
    );
    return {
      text: `Feeds refreshed: ${total - problems.length} of ${total}. New entries: ${added}.`,
      note: problems.join("\n"),
      failed: problems.length > 0,
    };
  },
};
