import { server } from "../../generated/raindrop/server.js";
import { importOpml } from "../../servers/raindrop/opml/import-opml.js";
import { refreshDue } from "../../servers/raindrop/refresh/refresh-due.js";
import { subscribe } from "../../servers/raindrop/refresh/subscribe.js";
import { listSubscriptions } from "../../servers/raindrop/store/subscriptions.js";
import { tables } from "../../servers/raindrop/store/tables.js";
import { hostOf } from "../harness/host.js";
import { opml } from "./site.js";

export const MINUTE_MS = 60_000;

/** Raindrop in this process. Its schedule runs only when the test calls `tick`. */
export async function openReader(database?: string, data?: string) {
  const opened = await hostOf({ ...server, extension: { ...server.extension, jobs: [] } }, { database, data });
  const context = opened.host.extensionContext({ allowPrivateFeeds: true });
  const db = tables(context.db);
  return {
    ...opened,
    context,
    db,
    subscribe: (account: string, url: string) => subscribe(context, account, url),
    import: (account: string, feeds: [text: string, url: string][]) =>
      importOpml(context, account, Buffer.from(opml(feeds))),
    feeds: (account: string) => listSubscriptions(db, account),
    /** Moves the clock on, and fetches what is due then. */
    tick(minutes = 0) {
      opened.clock.aheadMs += minutes * MINUTE_MS;
      return refreshDue(context, {});
    },
    /** Every page of `list_entries`. */
    async entries(account: string, filters: object = {}) {
      const items = [];
      let cursor: string | undefined;
      do {
        const page = await opened.call("list_entries", { limit: 50, ...filters, ...(cursor && { cursor }) }, account);
        items.push(...page.items);
        cursor = page.nextCursor;
      } while (cursor);
      return items;
    },
  };
}

export type Reader = Awaited<ReturnType<typeof openReader>>;
