import { type ConsolePage, ToolError } from "toolwright/runtime";
import { validate } from "uuid";
import { isFile, normalizeFeedUrl } from "../feed/feed-url.js";
import { MAX_OPML_BYTES } from "../feed/limits.js";
import { exportOpml } from "../opml/export-opml.js";
import { importOpml } from "../opml/import-opml.js";
import { subscribe } from "../refresh/subscribe.js";
import { hurry } from "../store/schedule.js";
import { listSubscriptions, noSuchFeed, unsubscribe } from "../store/subscriptions.js";
import { tables } from "../store/tables.js";
import { writeStep } from "../store/write-step.js";
import { explain, refusal } from "./explain.js";
import { progressOf } from "./progress.js";
import { selectionOf } from "./selection.js";

const feeds: ConsolePage = {
  path: "/feeds",
  for: "accounts",
  navigation: { label: "Feeds", icon: "rss" },
  async get(visit, context) {
    const subscriptions = await listSubscriptions(tables(context.db), visit.account);
    const failing = subscriptions.filter(({ error }) => error !== null);
    const onlyFailing = visit.query.show === "failing" && failing.length > 0;
    const data = {
      // The rest of an address may hold a key, and a file's path is the server's own business.
      feeds: (onlyFailing ? failing : subscriptions).map(({ address, error, ...feed }) => ({
        ...feed,
        site: isFile(address) ? visit.t("A file on the server") : new URL(address).host,
        error: error && explain(visit, error),
      })),
      total: subscriptions.length,
      failing: failing.length,
      onlyFailing,
      progress: progressOf(subscriptions, context.now()),
    };
    return { view: "feeds", title: visit.t("Feeds"), data };
  },
  async post(visit, context) {
    const typed = visit.form.address?.trim() ?? "";
    try {
      // People type an address as their browser shows it.
      const address = normalizeFeedUrl(/^[\w-]+\.[\w.-]+(:\d+)?(\/|$)/.test(typed) ? `https://${typed}` : typed);
      const feedId = await subscribe(context, visit.account, address);
      return { redirect: `/entries?feed=${feedId}`, notice: visit.t("Subscribed.") };
    } catch (error) {
      throw refusal(visit, error);
    }
  },
};

const progress: ConsolePage = {
  path: "/feeds/progress",
  for: "accounts",
  async get(visit, context) {
    const { feed } = selectionOf(visit);
    const subscriptions = await listSubscriptions(tables(context.db), visit.account);
    const shown = subscriptions.filter(({ feedId }) => feed === undefined || feedId === feed);
    return { view: "progress", title: visit.t("Feeds"), data: { feed, progress: progressOf(shown, context.now()) } };
  },
};

const refresh: ConsolePage = {
  path: "/feeds/refresh",
  for: "accounts",
  async post(visit, context) {
    const { state, feed } = selectionOf(visit);
    const count = await writeStep(context, (db) => hurry(db, visit.account, feed, context.now()));
    const list = new URLSearchParams({ state, ...(feed && { feed }), refreshing: "1" });
    return {
      redirect: visit.query.state && `/entries?${list}`,
      notice: count === 0 ? visit.t("Nothing to refresh. A feed is fetched at most once a minute.") : undefined,
    };
  },
};

const opml: ConsolePage = {
  path: "/feeds/opml",
  for: "accounts",
  maxUploadBytes: MAX_OPML_BYTES,
  async get({ account }, context) {
    return { download: "raindrop.opml", body: (await exportOpml(context, account)).opml };
  },
  async post(visit, context) {
    const { account, files, t } = visit;
    if (!files.opml) throw new ToolError("invalid_arguments", "Choose an OPML file.");
    const { added, skipped } = await importOpml(context, account, files.opml).catch((error) => {
      throw refusal(visit, error);
    });
    const summary = t("Added {count} feed.|Added {count} feeds.", { count: added });
    if (skipped.length === 0) return { redirect: "/feeds", notice: summary };
    const data = { summary, skipped: skipped.map(({ what, reason }) => ({ what, reason: explain(visit, reason) })) };
    return { view: "imported", title: t("Import OPML"), data };
  },
};

const leave: ConsolePage = {
  path: "/feeds/:id/unsubscribe",
  for: "accounts",
  async post({ account, params: { id = "" }, t }, context) {
    if (!validate(id)) throw noSuchFeed();
    await unsubscribe(context, account, id);
    return { notice: t("Unsubscribed.") };
  },
};

export const FEED_PAGES: readonly ConsolePage[] = [feeds, progress, refresh, opml, leave];
