import { createReadStream } from "node:fs";
import { resolve } from "node:path";
import { buffer } from "node:stream/consumers";
import { pathToFileURL } from "node:url";
import type { Command } from "toolwright/runtime";
import { FeedError, MAX_FEED_BYTES, parseFeed } from "../feed/parse-feed.js";
import { saveFeed } from "../store/save-feed.js";
import { addSubscription } from "../store/subscriptions.js";
import { tables } from "../store/tables.js";

export const SUBSCRIBE: Command = {
  usage: "subscribe <source...>",
  description: "Subscribe an account to feed files, and print each feed's id.",
  options: [{ flags: "--account <name>", description: "who subscribes", required: true }],
  async run({ args, options, cwd }, context) {
    const account = await context.account(options.account ?? "");
    const feedIds: string[] = [];
    const problems: string[] = [];
    for (const source of args) {
      try {
        const file = resolve(cwd, source);
        const address = pathToFileURL(file).href;
        const feed = parseFeed(await buffer(createReadStream(file, { end: MAX_FEED_BYTES })), { address });
        await context.write(async (transaction) => {
          const feedId = await saveFeed(transaction, address, feed, context.now());
          await addSubscription(tables(transaction.db), account, feedId, context.now());
          feedIds.push(feedId);
        });
      } catch (error) {
        if (!(error instanceof FeedError || (error instanceof Error && "syscall" in error))) throw error;
        problems.push(`${source}: ${error.message}`);
      }
    }
    return { text: feedIds.join("\n") || undefined, note: problems.join("\n"), failed: problems.length > 0 };
  },
};
