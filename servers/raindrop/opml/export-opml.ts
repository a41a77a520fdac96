import type { ExtensionContext } from "toolwright/runtime";
import { isFile } from "../feed/feed-url.js";
import { listSubscriptions } from "../store/subscriptions.js";
import { tables } from "../store/tables.js";

/** Files are left out and counted: no import would take them, and their paths are the server's own business. */
export async function exportOpml(context: ExtensionContext, account: string): Promise<{ opml: string; files: number }> {
  const { writeOpml } = await import("./write-opml.js");
  const subscriptions = await listSubscriptions(tables(context.db), account);
  const feeds = subscriptions.flatMap(({ address, title, siteUrl, folder }) =>
    isFile(address) ? [] : { url: address, title, siteUrl, folder },
  );
  return { opml: writeOpml("Raindrop subscriptions", feeds), files: subscriptions.length - feeds.length };
}
