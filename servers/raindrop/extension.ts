import type { Extension } from "toolwright/runtime";
import { OPML_EXPORT, OPML_IMPORT } from "./commands/opml.js";
import { REFRESH } from "./commands/refresh.js";
import { SUBSCRIBE } from "./commands/subscribe.js";
import { SUBSCRIPTIONS, UNSUBSCRIBE } from "./commands/subscriptions.js";
import { CONSOLE } from "./console/console.js";
import { POLL_MS } from "./refresh/in-lanes.js";
import { refreshDue } from "./refresh/refresh-due.js";
import { seed } from "./seed.js";
import { deleteDropped } from "./store/feeds.js";
import { MIGRATIONS } from "./store/migrations.js";
import { removeSubscriptions } from "./store/subscriptions.js";
import { tables } from "./store/tables.js";

/** How long the entries of a removed account's feeds may outlast it. */
const SWEEP_MS = 60_000;

const extension: Extension = {
  migrations: MIGRATIONS,
  indexed: ["entry"],
  commands: [SUBSCRIBE, UNSUBSCRIBE, SUBSCRIPTIONS, REFRESH, OPML_IMPORT, OPML_EXPORT],
  flags: [{ flag: "--allow-private-feeds", description: "fetch feeds from private and loopback addresses too" }],
  jobs: [
    { everyMs: POLL_MS, run: (context, signal) => refreshDue(context, { signal }) },
    { everyMs: SWEEP_MS, run: deleteDropped },
  ],
  accountData: {
    warning: "Its subscriptions, marks and stars are deleted.",
    remove: async (account, { db }) => void (await removeSubscriptions(tables(db), account)),
  },
  console: CONSOLE,
  testing: { seed },
};

export default extension;
